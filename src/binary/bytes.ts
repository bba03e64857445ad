import { InputError } from '../core/errors.js';

/** A range of a file or of memory. Every read is checked against its size, so no length field can ask for more. */
export class Bytes {
  constructor(
    readonly size: number,
    private readonly fetch: (offset: number, length: number) => Buffer,
    private readonly start = 0,
  ) {}

  static of(data: Uint8Array): Bytes {
    return new Bytes(data.length, (offset, length) => Buffer.from(data.buffer, data.byteOffset + offset, length));
  }

  /** `what` names the part, for the message when it lies outside. */
  read(offset: number, length: number, what: string): Buffer {
    this.check(offset, length, what);
    if (length > MAX_PART_BYTES) throw damaged(`${what} is larger than 2 GiB`);
    const bytes = this.fetch(this.start + offset, length);
    if (bytes.length < length) throw damaged(`${what} is cut off`);
    return bytes;
  }

  /** Up to `length` bytes: fewer at the end. */
  peek(offset: number, length: number): Buffer {
    return offset < this.size ? this.fetch(this.start + offset, Math.min(length, this.size - offset)) : Buffer.alloc(0);
  }

  startsWith(magic: string): boolean {
    return this.peek(0, magic.length).toString('latin1') === magic;
  }

  slice(offset: number, length: number, what: string): Bytes {
    this.check(offset, length, what);
    return new Bytes(length, this.fetch, this.start + offset);
  }

  from(offset: number): Bytes {
    return this.slice(offset, this.size - offset, 'a part');
  }

  private check(offset: number, length: number, what: string): void {
    if (!(offset >= 0 && length >= 0 && offset + length <= this.size)) throw damaged(`${what} runs past the end`);
  }
}

export const MAX_PART_BYTES = 2 ** 31 - 1;

/** The caller puts the file's name in front. */
export const damaged = (cause: string): InputError => new InputError(`damaged or cut off: ${cause}`);

/** Past 2^53 the value is rounded, which still fails every bounds check. */
export const u64 = (bytes: Buffer, offset: number): number =>
  bytes.readUInt32LE(offset) + bytes.readUInt32LE(offset + 4) * 2 ** 32;

export function cString(bytes: Buffer, offset: number, limit = 256): string {
  const text = bytes.toString('latin1', offset, offset + limit);
  const end = text.indexOf('\0');
  return end < 0 ? text : text.slice(0, end);
}
