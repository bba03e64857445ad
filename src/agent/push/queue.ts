import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../../io/write-atomically.js';

/** A batch is one file, which holds a request's body. The suffix is the version of this layout. */
const BATCH = /^(\d{12})\.v1$/;
const BLOCK_BYTES = 4096;

export interface Batch {
  number: number;
  body: Buffer;
}

/** Batches that wait on the disk, in order. When they pass the limit, the oldest are dropped. */
export class DiskQueue {
  bytes = 0;
  dropped = 0;
  /** The room that each batch takes, by its number, the oldest first. */
  private readonly sizes = new Map<number, number>();
  private next = 0;

  constructor(
    private readonly folder: string,
    private readonly maxBytes: number,
  ) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const name of readdirSync(folder).sort()) {
      const number = BATCH.exec(name)?.[1];
      if (number) this.note(Number(number), statSync(join(folder, name)).size);
      else if (name.startsWith('.gfxkit-')) rmSync(join(folder, name));
    }
  }

  get length(): number {
    return this.sizes.size;
  }

  private path(number: number): string {
    return join(this.folder, `${String(number).padStart(12, '0')}.v1`);
  }

  private note(number: number, length: number): void {
    const size = Math.ceil(length / BLOCK_BYTES) * BLOCK_BYTES;
    this.sizes.set(number, size);
    this.bytes += size;
    this.next = number + 1;
  }

  add(body: Uint8Array): void {
    for (const oldest of this.sizes.keys()) {
      if (this.bytes + body.length + BLOCK_BYTES <= this.maxBytes) break;
      this.drop(oldest);
    }
    writeAtomically(this.path(this.next), body);
    this.note(this.next, body.length);
  }

  oldest(): Batch | undefined {
    for (const number of this.sizes.keys()) {
      try {
        return { number, body: readFileSync(this.path(number)) };
      } catch {
        this.drop(number);
      }
    }
    return undefined;
  }

  remove(number: number): void {
    this.bytes -= this.sizes.get(number) ?? 0;
    this.sizes.delete(number);
    rmSync(this.path(number), { force: true });
  }

  drop(number: number): void {
    this.dropped++;
    this.remove(number);
  }
}
