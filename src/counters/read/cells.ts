import type { CsvHeader } from '../../io/csv-reader.js';
import { NEWLINE } from './lines.js';
import { STAMP_MODULUS } from './pass.js';
import { EXACT_DIGITS } from './plain-numbers.js';

// One by one, since the bundler inlines only such constants.
const SPACE = 32;
const QUOTE = 34;
const POINT = 46;
const ZERO = 48;
const NINE = 57;
const SHORT_NAME_BYTES = 100;

/** Reads the cells of CSV lines in place. Counter files are nearly all digits, which never become strings. */
export class Cells {
  bytes: Buffer = Buffer.alloc(0);
  readonly separator: number;
  private readonly names = new Map<number, { bytes: Buffer; text: string }>();

  constructor(private readonly header: CsvHeader) {
    this.separator = header.separator.charCodeAt(0);
  }

  /** The separator or newline that ends the cell at `start`. */
  end(start: number): number {
    const { bytes, separator } = this;
    let at = start;
    for (let quoted = false, byte = bytes[at]; byte !== NEWLINE; byte = bytes[++at]) {
      if (byte === QUOTE) quoted = !quoted;
      else if (byte === separator && !quoted) break;
    }
    return at;
  }

  text(start: number, end: number): string {
    const { bytes } = this;
    const plain = (bytes[start] as number) > SPACE && (bytes[end - 1] as number) > SPACE;
    const cell = plain ? bytes.toString('utf8', start, end) : bytes.toString('utf8', start, end).trim();
    if (cell.charCodeAt(0) !== QUOTE) return cell;
    const inner = cell.slice(1, -1);
    return (inner.includes('"') ? inner.replaceAll('""', '"') : inner).trim();
  }

  /** As `text`, for a cell that many rows repeat. Decoding would cost more than all of a short row's numbers. */
  name(start: number, end: number): string {
    if (end - start > SHORT_NAME_BYTES) return this.text(start, end);
    const { bytes } = this;
    let hash = 0;
    for (let at = start; at < end; at++) hash = (Math.imul(hash, 31) + (bytes[at] as number)) & 0x3fffffff;
    const known = this.names.get(hash);
    if (known?.bytes.length === end - start) {
      const kept = known.bytes;
      let same = 0;
      while (same < kept.length && kept[same] === bytes[start + same]) same++;
      if (same === kept.length) return known.text;
    }
    const text = this.text(start, end);
    this.names.set(hash, { bytes: Buffer.from(bytes.subarray(start, end)), text });
    return text;
  }

  /** NaN if the cell holds no finite number. */
  number(start: number, end: number): number {
    const { bytes } = this;
    let value = 0;
    let at = start;
    for (let byte = bytes[at] as number; byte >= ZERO && byte <= NINE; byte = bytes[++at] as number) {
      value = value * 10 + (byte - ZERO);
    }
    const digits = at - start;
    if (bytes[at] === POINT)
      do at++;
      while (bytes[at] === ZERO);
    if (at === end && digits > 0 && digits <= EXACT_DIGITS) return value;
    const parsed = this.header.number(this.text(start, end).replace(/^Agent /i, ''));
    return Number.isFinite(parsed) ? parsed : Number.NaN;
  }

  /** A timestamp modulo STAMP_MODULUS, so that none of its low digits is rounded away. */
  stamp(start: number, end: number): number {
    const { bytes } = this;
    let value = 0;
    let at = start;
    for (let byte = bytes[at] as number; byte >= ZERO && byte <= NINE; byte = bytes[++at] as number) {
      if (end - at <= EXACT_DIGITS) value = value * 10 + (byte - ZERO);
    }
    if (at === end) return at > start ? value : Number.NaN;
    const text = this.text(start, end);
    return (/^\d+$/.test(text) ? Number(text.slice(-EXACT_DIGITS)) : this.header.number(text)) % STAMP_MODULUS;
  }
}
