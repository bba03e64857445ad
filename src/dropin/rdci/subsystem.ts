import type { RdcClient } from '../../server/rdc/client.js';
import { RDC_FIELDS } from '../../server/rdc/fields.js';
import { RdcError, STATUS } from '../../server/rdc/protocol.js';

/** By long name: the letter if it has one, the name of its value if it takes one, and what it does. */
export type Flags = Record<string, [letter: string, value: string, help: string]>;

/** What was typed, by long name. A flag without a value has the empty text. */
export type Given = Partial<Record<string, string>>;

/** What a command prints, as text and with `--json`. */
export interface Output {
  text: string;
  json?: object;
}

export interface Subsystem {
  summary: string;
  flags: Flags;
  /** `connect` is called only where the server is needed. */
  run(given: Given, connect: () => RdcClient): Promise<Output>;
}

/** A failure in rdci's words. `reason` is ours, and goes to standard error. */
export class Complaint extends RdcError {
  constructor(
    status: number,
    message: string,
    readonly reason = '',
    readonly showsHelp = false,
  ) {
    super(status, message);
  }
}

export const misuse = (message: string): Complaint => new Complaint(STATUS.badParameter, message, '', true);

/** Gives a failed call the words that rdci has for it. */
export const failing =
  (message: string, only?: number) =>
  (error: unknown): never => {
    const isMeant = error instanceof RdcError && (only === undefined || error.status === only);
    throw isMeant ? new Complaint(error.status, message, error.message) : error;
  };

export function numberIn(text: string, what: string): number {
  if (/^\d{1,10}$/.test(text) && Number(text) < 2 ** 32) return Number(text);
  throw misuse(`The ${what} needs to be a number`);
}

export function groupIn(text: string | undefined, missing: string): number {
  if (text === undefined) throw misuse(missing);
  return numberIn(text, 'group id');
}

export const listIn = (text = ''): string[] => text.split(',').filter(Boolean);

export const fieldIdsIn = (text: string | undefined): number[] =>
  listIn(text).map((word) => {
    const id = /^\d{1,9}$/.test(word) ? Number(word) : [...RDC_FIELDS.values()].find(({ name }) => name === word)?.id;
    if (id === undefined) throw new Complaint(STATUS.badParameter, `The field name ${word} is not valid`);
    return id;
  });

/** The last of these operations that was typed, which is the one that rdci carries out. */
export const operationOf = <Name extends string>(given: Given, ...names: Name[]): Name | undefined =>
  Object.keys(given).findLast((key): key is Name => names.includes(key as Name));

export const lines = (...all: string[]): string => all.map((line) => `${line}\n`).join('');

export const columns = (widths: readonly number[], ...cells: (string | number)[]): string =>
  cells.map((cell, at) => String(cell).padEnd(widths[at] ?? widths.at(-1) ?? 0)).join('');

/** Aborts at Ctrl-C or SIGTERM, so that a loop can clean up. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => controller.abort());
  return controller.signal;
}

/** C's `asctime`, in local time or in UTC: "Fri Jan  1 04:06:11 2027". */
export function asctime(ms: number, isUtc = false): string {
  const date = new Date(isUtc ? ms : ms - new Date(ms).getTimezoneOffset() * 60_000);
  const [weekday, day, month, year, time] = date.toUTCString().replace(',', '').split(' ');
  return `${weekday} ${month} ${String(Number(day)).padStart(2)} ${time} ${year}`;
}
