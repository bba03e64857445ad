import { printable } from '../../core/printable.js';
import type { Column } from '../../core/report.js';
import { formatNanoseconds, formatValue } from '../../core/units.js';
import { style, terminalWidth } from '../style.js';
import { truncate, wrap } from '../text.js';

/** Prose is hard to read on longer lines, and a pipe has no width of its own. */
export const pageWidth = (): number => Math.min(terminalWidth(), 110);

export const paragraph = (text: string, indent = ''): string[] =>
  wrap(printable(text), pageWidth() - indent.length).map((line) => indent + line);

export const heading = (text: string): string[] => ['', style.bold(truncate(printable(text), terminalWidth()))];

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
