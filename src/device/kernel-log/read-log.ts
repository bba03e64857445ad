import { InputError } from '../../core/errors.js';
import { type Incident, IncidentGrouper } from './incidents.js';
import { parseLine } from './line.js';
import type { LineKind } from './messages.js';

const MAX_UNFINISHED_LENGTH = 64 << 10;
const MAX_INCIDENTS = 200_000;
const MAX_LISTED_LINES = 2_000_000;
// A crash leaves runs of NUL in a log, so only a lone one says that this is not text.
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what tells binary data from text
const BINARY = /[\x01-\x06]|[^\0]\0[^\0]/;

export interface KernelLogReport {
  line_count: number;
  /** Each of the driver's lines that was recognised. */
  lines: { number: number; kind: LineKind; bdf: string | null }[];
  incidents: Incident[];
}

/** Reads a saved log: dmesg's, the journal's or syslog's. Without `listLines`, only incidents take memory. */
export async function readKernelLog(
  name: string,
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  listLines = true,
): Promise<KernelLogReport> {
  const grouper = new IncidentGrouper();
  const report: KernelLogReport = { line_count: 0, lines: [], incidents: grouper.incidents };
  const take = (text: string): void => {
    const number = ++report.line_count;
    const line = parseLine(text);
    if (!line) return;
    grouper.add(line, number);
    if (listLines) report.lines.push({ number, kind: line.kind, bdf: line.bdf });
  };
  const decoder = new TextDecoder();
  let unfinished = '';
  for await (const chunk of chunks) {
    const text = unfinished + decoder.decode(chunk, { stream: true });
    if (report.line_count === 0 && BINARY.test(text.slice(0, 256))) {
      throw new InputError(
        `${name}: not UTF-8 text`,
        'Save the log with `dmesg` or `journalctl -k`, plain or gzipped.',
      );
    }
    const lines = text.split('\n');
    unfinished = lines.pop()?.slice(0, MAX_UNFINISHED_LENGTH) ?? '';
    lines.forEach(take);
    if (report.incidents.length > MAX_INCIDENTS || report.lines.length > MAX_LISTED_LINES) {
      throw new InputError(`${name}: too many faults to list, by line ${report.line_count}`, 'Split the log.');
    }
  }
  if (unfinished) take(unfinished);
  return report;
}
