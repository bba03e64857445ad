import { mapReading, type Reading, valueOr } from '../core/reading.js';
import type { Host } from './host.js';

/** A driver file's text, without the line end or the NUL padding that some captures have. */
export function decodeText(bytes: Buffer): string {
  let end = bytes.length;
  while (end > 0 && (bytes[end - 1] ?? 0) <= 0x20) end--;
  return bytes.toString('utf8', 0, end);
}

export const readText = (host: Host, path: string): Reading<string> => mapReading(host.read(path), decodeText);

/** A file's text, or none where it cannot be read. */
export const textOf = (host: Host, path: string): string => valueOr(readText(host, path), '');

/** The names in a folder, or none where it cannot be listed. */
export const namesIn = (host: Host, path: string): string[] => valueOr(host.list(path), []);

/** The entries of a folder that are numbers, in order: KFD nodes, links and processes. */
export const numbersIn = (host: Host, path: string): number[] =>
  namesIn(host, path)
    .map(Number)
    .filter(Number.isInteger)
    .sort((a, b) => a - b);

/** Lines of a key, the separator and a value, as `uevent`, KFD's `properties` and `fdinfo` have. */
export function parsePairs(text: string, separator: string): Map<string, string> {
  const pairs = new Map<string, string>();
  for (const line of text.split('\n')) {
    const at = line.indexOf(separator);
    if (at > 0) pairs.set(line.slice(0, at), line.slice(at + 1).trim());
  }
  return pairs;
}

/** A whole decimal or `0x` number, and nothing else. */
export function parseInteger(text: string | undefined): number | undefined {
  return text !== undefined && /^(-?\d{1,20}|0x[\da-f]{1,16})$/i.test(text) ? Number(text) : undefined;
}

/** A size or a count. One that is negative, or has wrapped below zero in the driver, is none. */
export function parseCount(text: string | undefined): number | undefined {
  const value = parseInteger(text);
  return value !== undefined && value >= 0 && Number.isSafeInteger(value) ? value : undefined;
}

export const readCount = (host: Host, path: string): number | undefined =>
  parseCount(valueOr(readText(host, path), undefined));

export const readInteger = (host: Host, path: string): number | undefined =>
  parseInteger(valueOr(readText(host, path), undefined));
