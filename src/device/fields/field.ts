import { isMissing, Missing, type Reading } from '../../core/reading.js';
import { sum } from '../../core/statistics.js';
import { absent, type GpuReader } from '../reader.js';

/** One value for each die, engine or link, with null where that one has none. */
export type Series = (number | null)[];

export type Value = number | string | boolean | Series | string[] | Record<string, number | string | number[]>;

/** One place where a field's value may be found. */
export interface Source<T> {
  /** Its name in the reference and in reasons. */
  from: string;
  /** The file that it reads, where it is one. */
  file?: string;
  read(reader: GpuReader): Reading<T>;
}

/**
 * - `moving`: read for every sample.
 * - `steady`: a setting or a rare event, which a monitor may reuse for a few seconds.
 * - `fixed`: read once.
 * - `ioctl`: fixed, but it opens the render node, so it is read only on request.
 * - `slow`: the driver takes a second over it, so it is read only when named.
 */
export type Pace = 'moving' | 'steady' | 'fixed' | 'ioctl' | 'slow';

export interface Field<T extends Value = Value> {
  meaning: string;
  pace: Pace;
  /** In order of preference. */
  sources: readonly Source<T>[];
  /** It only grows, until the driver is reloaded. */
  counter?: boolean;
  /** What the entries of a list or a record stand for: "xcd", "link", "block". */
  each?: string;
  /** The reading where no source exists. */
  nowhere: Missing;
}

type Traits = Partial<Pick<Field, 'pace' | 'counter' | 'each'>>;

export function field<T extends Value>(meaning: string, sources: Source<T>[], traits: Traits = {}): Field<T> {
  const nowhere = absent([...new Set(sources.map(({ from }) => from))].join(' or '));
  return { meaning, pace: 'moving', sources, nowhere, ...traits };
}

export const STEADY: Traits = { pace: 'steady' };
export const FIXED: Traits = { pace: 'fixed' };
export const COUNTER: Traits = { counter: true };

/** The first value that a source gives. Failing that, the first reason that says more than "there is none". */
export function readField<T extends Value>(reader: GpuReader, { sources, nowhere }: Field<T>): Reading<T> {
  let reason = nowhere;
  for (const source of sources) {
    const reading = source.read(reader);
    if (!isMissing(reading)) return reading;
    if (reason === nowhere && reading.code !== 'ENOENT') reason = reading;
  }
  return reason;
}

/** A source whose value passes through `transform`. Where that gives undefined, the source has no value. */
export function refine<T, U>(
  source: Source<T>,
  transform: (value: T, reader: GpuReader) => Reading<U> | undefined,
): Source<U> {
  const none = absent(source.from);
  return {
    ...source,
    read(reader) {
      const reading = source.read(reader);
      return isMissing(reading) ? reading : (transform(reading, reader) ?? none);
    },
  };
}

/** Some firmware leaves zero in a member that it does not fill. */
export const unlessZero = (source: Source<number>): Source<number> => refine(source, (value) => value || undefined);

/** The driver scales a firmware's "not available" marker like any value, so that 2^32 - 1 becomes so many watts. */
export const plausible = (source: Source<number>, least: number, most: number): Source<number> =>
  refine(source, (value) =>
    value >= least && value <= most ? value : new Missing(`${source.from} holds a "not available" marker`),
  );

export const textFile = (file: string): Source<string> => ({ from: file, file, read: (reader) => reader.text(file) });

/** A file with one number, of which `perUnit` make the field's unit. */
export function numberFile(file: string, perUnit = 1, { signed = false } = {}): Source<number> {
  return {
    from: file,
    file,
    read(reader) {
      const value = reader.number(file);
      if (isMissing(value)) return value;
      return value < 0 && !signed ? new Missing(`${file} is negative`) : value / perUnit;
    },
  };
}

/** A file that a pure parser understands, or else is garbled. */
export const parsedFile = <T>(file: string, parse: (text: string) => T | undefined): Source<T> =>
  refine(textFile(file), (text) => parse(text) ?? new Missing(`${file} is not in a known form`));

/** Raw counts to a unit: one number, or one for each table format (1 discrete, 2 and 3 APU). */
type PerUnit = number | readonly [number, number, number];

export const DEGREES: PerUnit = [1, 100, 100];
export const WATTS: PerUnit = [1, 1000, 1000];

const divisor = (perUnit: PerUnit, format: number): number =>
  typeof perUnit === 'number' ? perUnit : (perUnit[format - 1] ?? 1);

/** A member of `gpu_metrics`, or the first entry of an array. */
export function member(name: string, perUnit: PerUnit = 1): Source<number> {
  const from = `${name} in gpu_metrics`;
  const none = absent(from);
  return {
    from,
    file: 'gpu_metrics',
    read(reader) {
      const table = reader.table();
      if (isMissing(table)) return table;
      const value = table.value(name);
      return value === undefined ? none : value / divisor(perUnit, table.format);
    },
  };
}

export const wholeTable = (what: string) =>
  ({ from: `${what} in gpu_metrics`, file: 'gpu_metrics', read: (reader: GpuReader) => reader.table() }) as const;

/** A series without the unset entries at its end, or undefined if that leaves none. */
export function trimmed(series: Series): Series | undefined {
  const length = series.findLastIndex((value) => value !== null) + 1;
  return length > 0 ? series.slice(0, length) : undefined;
}

/** An array member of `gpu_metrics`. */
export const members = (name: string, perUnit: PerUnit = 1): Source<Series> =>
  refine(wholeTable(name), (table) =>
    trimmed(table.values(name).map((value) => value && value / divisor(perUnit, table.format))),
  );

export const withoutZeros = (source: Source<Series>): Source<Series> =>
  refine(source, (series) => trimmed(series.map((value) => value || null)));

export const present = (series: Series): number[] => series.filter((value) => value !== null);

export function mean(series: Series): number | undefined {
  const values = present(series);
  return values.length > 0 ? sum(values) / values.length : undefined;
}
