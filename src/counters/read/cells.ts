import type { CsvHeader } from '../../io/csv-reader.js';
import { NEWLINE } from './lines.js';
import { STAMP_MODULUS } from './pass.js';

const [SPACE, QUOTE, POINT, ZERO, NINE] = [32, 34, 46, 48, 57];
/** A double holds every whole number of this many digits. */
export const EXACT_DIGITS = 15;

/** Reads the cells of CSV lines in place. Counter files are nearly all digits, which never become strings. */
export class Cells {
  bytes: Buffer = Buffer.alloc(0);
  readonly separator: number;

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
    let at = start;
    while ((bytes[at] as number) >= ZERO && (bytes[at] as number) <= NINE) at++;
    if (at === end) return this.number(Math.max(start, end - EXACT_DIGITS), end);
    const text = this.text(start, end);
    return (/^\d+$/.test(text) ? Number(text.slice(-EXACT_DIGITS)) : this.header.number(text)) % STAMP_MODULUS;
  }
}
