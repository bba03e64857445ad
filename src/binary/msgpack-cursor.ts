import { damaged } from './bytes.js';

/**
 * Steps through msgpack without building what it passes. Most of a code object's note describes kernel arguments,
 * which a decoder would turn into millions of objects.
 */
export class MsgpackCursor {
  private at = 0;

  constructor(private readonly bytes: Buffer) {}

  mapSize(): number {
    return this.size(0x80, 0xde, 'map');
  }

  arraySize(): number {
    return this.size(0x90, 0xdc, 'array');
  }

  string(): string {
    const tag = this.uint(1);
    if ((tag & 0xe0) !== 0xa0 && (tag < 0xd9 || tag > 0xdb)) throw damaged('the kernel metadata lacks a string');
    const start = this.advance(tag < 0xc0 ? tag & 0x1f : this.uint(1 << (tag - 0xd9)));
    return this.bytes.toString('utf8', start, this.at);
  }

  /** A count or a flag. */
  number(): number {
    const tag = this.uint(1);
    if (tag < 0x80) return tag;
    if (tag === 0xc2 || tag === 0xc3) return tag - 0xc2;
    if (tag < 0xcc || tag > 0xd3) throw damaged('the kernel metadata lacks a number');
    return this.uint(1 << (tag & 3));
  }

  skip(): void {
    for (let pending = 1; pending > 0; pending--) {
      const tag = this.uint(1);
      if (tag < 0x80 || tag >= 0xe0) continue;
      if (tag < 0x90) pending += (tag & 0x0f) * 2;
      else if (tag < 0xa0) pending += tag & 0x0f;
      else if (tag < 0xc0) this.advance(tag & 0x1f);
      else if (tag < 0xc4) continue;
      else if (tag < 0xc7) this.advance(this.uint(1 << (tag - 0xc4)));
      else if (tag < 0xca) this.advance(this.uint(1 << (tag - 0xc7)) + 1);
      else if (tag < 0xd4) this.advance(1 << (tag & 3));
      else if (tag < 0xd9) this.advance(1 + (1 << (tag - 0xd4)));
      else if (tag < 0xdc) this.advance(this.uint(1 << (tag - 0xd9)));
      else pending += this.uint(tag & 1 ? 4 : 2) * (tag < 0xde ? 1 : 2);
    }
  }

  private size(shortTag: number, longTag: number, kind: string): number {
    const tag = this.uint(1);
    if ((tag & 0xf0) === shortTag) return tag & 0x0f;
    if ((tag & 0xfe) !== longTag) throw damaged(`the kernel metadata lacks a ${kind}`);
    return this.uint(tag & 1 ? 4 : 2);
  }

  private advance(length: number): number {
    const start = this.at;
    this.at += length;
    if (this.at > this.bytes.length) throw damaged('the kernel metadata runs past the end');
    return start;
  }

  private uint(length: number): number {
    let value = 0;
    for (let at = this.advance(length); at < this.at; at++) value = value * 256 + (this.bytes[at] as number);
    return value;
  }
}
