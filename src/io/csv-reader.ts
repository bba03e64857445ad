import { StringDecoder } from 'node:string_decoder';
import { initParser, type Parser } from 'udsv';
import { InputError } from '../core/errors.js';
import { plural } from '../core/units.js';
import { type ByteStreamOptions, readChunks } from './byte-stream.js';

const SEPARATORS = [',', ';', '\t', '|'];
const MAX_TITLE_LINES = 50;
const MAX_ROW_CHARACTERS = 1 << 24;

/** "Kernel_Name", "KernelName" and "kernel name" are one column. */
export const columnKey = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');

const parsers = new Map<string, Parser>();

/** The cells of a row whose quotes only enclose whole cells, as profilers write them. It is thrice as fast as udsv. */
function splitPlainRow(row: string, separator: string): string[] | undefined {
  const cells: string[] = [];
  for (let at = 0, quote = row.indexOf('"'); at <= row.length; ) {
    const quoted = at === quote;
    const found = row.indexOf(quoted ? '"' : separator, quoted ? at + 1 : at);
    const end = found < 0 ? row.length : found;
    if (quoted ? found < 0 || (row[end + 1] ?? separator) !== separator : quote >= 0 && quote < end) return undefined;
    cells.push(row.slice(quoted ? at + 1 : at, end).trim());
    at = end + (quoted ? 2 : 1);
    if (quoted) quote = row.indexOf('"', at);
  }
  return cells;
}

/** The trimmed cells of one row. udsv misreads a row whose length it was not told, so each length has a parser. */
export function splitRow(row: string, separator: string): string[] {
  const plain = splitPlainRow(row, separator);
  if (plain) return plain;
  const length = row.replace(/"[^"]*"/g, '').split(separator).length;
  let parser = parsers.get(separator + length);
  if (!parser) {
    const cols = new Array(length + 1).fill({ name: '', type: 's' });
    parser = initParser({ col: separator, row: '\n', encl: '"', esc: '"', trim: true, cols });
    parsers.set(separator + length, parser);
  }
  const [cells = []] = parser.stringArrs<string[]>(`${row}${separator}\n`);
  return cells.slice(0, length).map((cell) => cell.trim());
}

export const isBlankRow = (row: string): boolean => /^[\s,;|"]*$/.test(row);

export class CsvHeader {
  private readonly indices = new Map<string, number>();

  constructor(
    readonly names: readonly string[],
    readonly separator: string,
  ) {
    for (let index = names.length - 1; index >= 0; index--) this.indices.set(columnKey(names[index] ?? ''), index);
  }

  /** The column of the first of these spellings that the file has, or -1. */
  indexOf(...spellings: string[]): number {
    return spellings.map((name) => this.indices.get(columnKey(name))).find((index) => index !== undefined) ?? -1;
  }

  has(...spellings: string[]): boolean {
    return this.indexOf(...spellings) >= 0;
  }

  /** A cell's number, or NaN if it is empty or no number. "1,5" is 1.5 where commas do not part the cells. */
  number(cell = ''): number {
    if (cell === '') return Number.NaN;
    const plain = Number(cell);
    if (!Number.isNaN(plain)) return plain;
    if (this.separator !== ';' && /^-?\d{1,3}(,\d{3})+(\.\d+)?$/.test(cell)) return Number(cell.replaceAll(',', ''));
    return this.separator === ',' ? Number.NaN : Number(cell.replace(',', '.'));
  }
}

/** The header that a line holds, under whichever separator makes `accepts` take it. */
export function parseHeader(line: string, accepts: (header: CsvHeader) => boolean): CsvHeader | undefined {
  for (const separator of SEPARATORS) {
    if (separator !== ',' && !line.includes(separator)) continue;
    const names = splitRow(line.trimEnd(), separator);
    while (names.at(-1) === '') names.pop();
    const header = new CsvHeader(names, separator);
    if (accepts(header)) return header;
  }
  return undefined;
}

export interface CsvOptions extends ByteStreamOptions {
  /** The columns that mark the header: for each, its name or its several spellings. Lines above it are a title. */
  required: readonly (string | readonly string[])[];
  /** Called once with the header. What it returns is called with each row that has a cell for every column. */
  onHeader(header: CsvHeader): (cells: string[], line: number) => void;
  /** Called once if rows were cut short or too long, or the gzip stream is damaged. Without it, that is an InputError. */
  onDamage?(warning: string): void;
}

export const hasColumns = (header: CsvHeader, required: CsvOptions['required']): boolean =>
  required.every((column) => header.has(...[column].flat()));

async function* lineBatches(path: string, options: ByteStreamOptions): AsyncGenerator<string[]> {
  const decoder = new StringDecoder('utf8');
  let rest = '';
  for await (const chunk of readChunks(path, options)) {
    const text = rest + decoder.write(chunk);
    const lines = text.split(text.includes('\r') ? /\r\n|\n|\r(?!$)/ : '\n');
    rest = lines.pop() ?? '';
    if (rest.length > MAX_ROW_CHARACTERS) throw new InputError(`${path} has a line of over 16 MiB, so it is no table`);
    yield lines;
  }
  yield [rest + decoder.end()];
}

function hasOpenQuote(text: string): boolean {
  let open = false;
  for (let at = text.indexOf('"'); at >= 0; at = text.indexOf('"', at + 1)) open = !open;
  return open;
}

/** Streams a CSV file, plain or gzipped, skipping a title, empty rows and repeats of the header. */
export async function readCsv(path: string, options: CsvOptions): Promise<void> {
  let table: { header: CsvHeader; text: string; onRow: ReturnType<CsvOptions['onHeader']> } | undefined;
  let [lineNumber, titleLines, pending] = [0, 0, ''];
  const bad = { count: 0, firstLine: 0 };
  const skip = (): void => {
    if (bad.count++ === 0) bad.firstLine = lineNumber;
  };
  for await (const lines of lineBatches(path, options)) {
    for (const line of lines) {
      lineNumber++;
      if (!table) {
        const header = parseHeader(line.trimStart(), (found) => hasColumns(found, options.required));
        if (header) table = { header, text: line.trimStart(), onRow: options.onHeader(header) };
        else if (!isBlankRow(line) && ++titleLines > MAX_TITLE_LINES) throw noHeader(path, options);
        continue;
      }
      const row = pending + line;
      pending = hasOpenQuote(line) === (pending === '') ? `${row}\n` : '';
      if (pending.length > MAX_ROW_CHARACTERS) throw new InputError(`${path}: a quote is never closed`);
      if (pending || row === table.text || isBlankRow(row)) continue;
      const cells = splitRow(row, table.header.separator);
      const { length } = table.header.names;
      if (cells.length === length || (cells.length > length && !cells.slice(length).join('')))
        table.onRow(cells, lineNumber);
      else skip();
    }
  }
  if (!table) throw noHeader(path, options);
  if (pending) skip();
  if (bad.count === 0) return;
  const cause = `${path} has ${plural(bad.count, 'row')} cut short or too long, first at line ${bad.firstLine}`;
  if (!options.onDamage) throw new InputError(cause);
  options.onDamage(`${cause}: left out`);
}

function noHeader(path: string, { required }: CsvOptions): InputError {
  const names = required.map((column) => [column].flat()[0]);
  return new InputError(`${path} has no header with ${names.join(', ')}`, 'It should be CSV text in UTF-8.');
}
