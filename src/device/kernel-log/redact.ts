import { driverLine } from './line.js';

const TASK_NAME =
  /(?<=\b(?:process|thread) )(?!information: ).{1,40}?(?= pid \d)|(?<=\b(?:proc|task) ).{1,16}?(?=\(\d+\))/gi;

/**
 * The driver's lines alone, for a snapshot. Each program's name passes through `rename`.
 * Ids of the board and its hive go too.
 */
export function driverRecords(log: string, rename: (program: string) => string): string {
  const records = log.split('\n').flatMap((raw) => {
    const line = driverLine(raw);
    if (!line) return [];
    const stamp = /^\d+,\d+,\d+,[^;]*;|\[ *\d+\.\d+\] /.exec(line.prefix)?.[0] ?? '';
    const text = line.text
      .replace(TASK_NAME, (name) => rename(name))
      .replace(/(?<=\b(?:hive|node|device) )(?:0x)?[\da-f]{12,16}\b/g, '0x0');
    return `${stamp}${text}\n`;
  });
  return records.join('');
}
