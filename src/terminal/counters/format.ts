import { printable } from '../../core/printable.js';
import type { Column } from '../../core/report.js';
import { formatCount, formatNanoseconds, formatNumber } from '../../core/units.js';
import type { Bound } from '../../counters/report.js';
import { style, terminalWidth } from '../style.js';
import { truncate, wrap } from '../text.js';

/** Prose is hard to read on longer lines, and a pipe has no width of its own. */
export const pageWidth = (): number => Math.min(terminalWidth(), 110);

export const paragraph = (text: string, indent = ''): string[] =>
  wrap(printable(text), pageWidth() - indent.length).map((line) => indent + line);

export const heading = (text: string): string[] => ['', style.bold(truncate(printable(text), terminalWidth()))];

export function formatValue(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e13 || (size > 0 && size < 0.01)) return value.toExponential(2);
  return size >= 1000 ? formatCount(value) : formatNumber(value);
}

export const formatPercent = (percent: number): string => `${percent.toFixed(Math.abs(percent) < 9.95 ? 1 : 0)}%`;
export const formatChange = (percent: number): string => `${percent > 0 ? '+' : ''}${percent.toFixed(1)}%`;

/** 1234567 as "1.23M", where there is little room. */
export function formatShort(value: number): string {
  const thousands = Math.min(4, Math.max(0, Math.floor(Math.log10(Math.abs(value) || 1) / 3)));
  return formatNumber(value / 1000 ** thousands) + ['', 'k', 'M', 'G', 'T'][thousands];
}

const BOUND_NAMES: Partial<Record<Bound['kind'], string>> = { lds: 'LDS', l1: 'L1', l2: 'L2', hbm: 'HBM' };
export const boundName = ({ kind }: Bound): string => BOUND_NAMES[kind] ?? kind;

type KeyOf<Row, Value> = { [Key in keyof Row]-?: Row[Key] extends Value ? Key : never }[keyof Row] & string;

export const textColumn = <Row>(
  key: KeyOf<Row, string | null>,
  title: string,
  more: Partial<Column<Row>> = {},
): Column<Row> => ({
  key,
  title,
  value: (row) => row[key] as string | null,
  ...more,
});

/** A column of numbers. Only the terminal rounds them. */
export const numberColumn = <Row>(
  key: KeyOf<Row, number | null>,
  title: string,
  format: (value: number) => string = key.endsWith('_ns') ? formatNanoseconds : formatValue,
  more: Partial<Column<Row>> = {},
): Column<Row> => ({
  key,
  title,
  value: (row) => row[key] as number | null,
  text: (row) => format(row[key] as number),
  align: 'right',
  ...more,
});

/** The full name in CSV, and the short one in a terminal. */
export const kernelColumn = <Row extends { name: string; short_name: string }>(): Column<Row> => ({
  key: 'kernel',
  title: 'Kernel',
  value: ({ name }) => name,
  text: ({ short_name }) => truncate(printable(short_name), 60),
  minWidth: 24,
});
