import { closeSync, openSync, readSync } from 'node:fs';
import { InputError } from '../../core/errors.js';
import { plural } from '../../core/units.js';
import { isGzipped, readChunks, readHead } from '../../io/byte-stream.js';
import { type CsvHeader, isBlankRow, parseHeader } from '../../io/csv-reader.js';
import { COLUMNS } from './columns.js';
import type { ReadContext } from './pass.js';

export const NEWLINE = 10;
const RETURN = 13;
const HEAD_BYTES = [1 << 16, 1 << 21];
const CHUNK_BYTES = 1 << 19;
const SAMPLE_BYTES = 1 << 14;
const MAX_TITLE_LINES = 50;
const MAX_LINE_BYTES = 1 << 24;

const LONG_GROUPED = /[,;\t|"]\d{1,3}(?:[. \u00a0\u202f]\d{3}){2,}[,;\t|"\r\n]/;
const GROUPED = /(?<=^|[,;\t|"\n])\d{1,3}(?:[. \u00a0\u202f]\d{3})+(?=[,;\t|"\r\n])/g;

const ungroup = (lines: Buffer): Buffer =>
  Buffer.from(lines.toString().replace(GROUPED, (number) => number.replace(/\D/g, '')));

/** A CSV file of dispatches whose header has been found. */
export interface CounterFile {
  path: string;
  header: CsvHeader;
  /** Where the rows start. */
  offset: number;
  /** Lines end in a bare carriage return. */
  returnsOnly: boolean;
  /** Numbers are written in groups of three, as a timestamp shows: 1.411.551 or 1 411 551. */
  grouped: boolean;
}

export async function openCounterFile(path: string): Promise<CounterFile | undefined> {
  sizes: for (const size of HEAD_BYTES) {
    const head = await readHead(path, size);
    const returnsOnly = !head.includes(NEWLINE) && head.includes(RETURN);
    for (let at = 0, titles = 0; at < head.length && titles <= MAX_TITLE_LINES; ) {
      const found = head.indexOf(returnsOnly ? RETURN : NEWLINE, at);
      if (found < 0 && head.length === size) continue sizes;
      const offset = found < 0 ? head.length : found + 1;
      const line = head.toString('utf8', at, offset).trim();
      const header = /kernel.?name/i.test(line) && parseHeader(line, (names) => names.has(...COLUMNS.kernel));
      if (header && header.names.length > 1) {
        const grouped = LONG_GROUPED.test(head.toString('utf8', offset, offset + SAMPLE_BYTES));
        return { path, header, offset, returnsOnly, grouped };
      }
      if (!isBlankRow(line)) titles++;
      at = offset;
    }
    break;
  }
  return undefined;
}

/** A last line with no end is whole, unless its final number lacks the decimals that the line before it had. */
function endLastLine(line: Buffer, before: string, separator: string, cutOff: boolean): Buffer {
  const text = line.toString('latin1');
  const cut = cutOff || (/\d\.\d+\s*$/.test(before) && /[,;\t|]\d+$/.test(text.slice(-40)));
  return Buffer.from(`${cut ? text.slice(0, Math.max(1, text.lastIndexOf(separator))) : text}\n`, 'latin1');
}

/** A plain file's bytes through one buffer, cut at line ends. A new buffer for each chunk costs a third more time. */
function* reusedChunks(path: string, onProgress: (bytes: number) => void): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  const descriptor = openSync(path, 'r');
  try {
    for (let position = 0; ; ) {
      const chunk = buffer.subarray(0, readSync(descriptor, buffer, 0, CHUNK_BYTES, position));
      const length = chunk.lastIndexOf(NEWLINE) + 1 || chunk.length;
      if (length === 0) return;
      position += length;
      onProgress(length);
      yield chunk.subarray(0, length);
    }
  } finally {
    closeSync(descriptor);
  }
}

/** The rows below the header, in buffers of whole lines that each end in a newline. Each is valid until the next. */
export async function* readLines(
  file: CounterFile,
  context: Pick<ReadContext, 'warn' | 'onProgress'>,
): AsyncGenerator<Buffer> {
  const plain = file.grouped ? ungroup : (lines: Buffer) => lines;
  let skip = file.offset;
  let rest: Buffer = Buffer.alloc(0);
  let before = '';
  let cutOff = false;
  const onDamage = (warning: string): void => {
    cutOff = true;
    context.warn(warning);
  };
  const { path } = file;
  const { onProgress } = context;
  for await (const whole of (await isGzipped(path))
    ? readChunks(path, { onDamage, onProgress })
    : reusedChunks(path, onProgress)) {
    const chunk = whole.subarray(skip);
    skip = Math.max(0, skip - whole.length);
    if (file.returnsOnly) chunk.set(chunk.map((byte) => (byte === RETURN ? NEWLINE : byte)));
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    const start = rest.length > 0 ? chunk.indexOf(NEWLINE) + 1 : 0;
    if (start > 0) yield plain(Buffer.concat([rest, chunk.subarray(0, start)]));
    if (end > start) yield plain(chunk.subarray(start, end));
    if (end > 0) before = chunk.toString('latin1', Math.max(0, end - 40), end);
    rest = Buffer.concat(end > 0 ? [chunk.subarray(end)] : [rest, chunk]);
    if (rest.length > MAX_LINE_BYTES) throw new InputError(`${file.path} has a line of over 16 MiB, so it is no table`);
  }
  if (rest.length > 0) yield plain(endLastLine(rest, before, file.header.separator, cutOff));
}

/** Counts what a file's reader had to leave out. */
export class Damage {
  private rows = 0;
  cells = 0;

  constructor(private readonly file: CounterFile) {}

  /** Notes a line that is no whole row. An empty line or a repeat of the header is no damage. */
  noteLine(line: string): boolean {
    if (isBlankRow(line) || /kernel.?name"?\s*([,;\t|]|$)/i.test(line)) return false;
    this.rows++;
    return true;
  }

  report({ warn }: Pick<ReadContext, 'warn'>): void {
    const { path } = this.file;
    if (this.rows > 0) warn(`${path} has ${plural(this.rows, 'row')} cut short or too long: left out those values`);
    if (this.cells > 0) warn(`${path} has ${plural(this.cells, 'cell')} with no number: left out those values`);
  }
}
