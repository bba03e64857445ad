import { printable } from '../../core/printable.js';
import type { Cell, Column, Table } from '../../core/report.js';
import { formatBytes, formatCount, formatNanoseconds, formatNumber } from '../../core/units.js';
import { terminalWidth } from '../style.js';
import { tableLines } from '../table.js';
import { truncate } from '../text.js';

/** A column as CSV and the terminal share it. Without a title, only CSV has it. */
export type Spec<Row> = [key: keyof Row & string, title?: string, dropRank?: number];

const MAX_NAME_CELLS = 60;
const MIN_NAME_CELLS = 20;
const MIN_KERNEL_CELLS = 34;

export const formatPercent = (percent: number): string => `${percent.toFixed(1)}%`;

/** A number as a person reads it, by the unit that its key ends in. */
function numberText(key: string, value: number): string {
  if (key.endsWith('_ns')) return formatNanoseconds(value);
  if (key.endsWith('_bytes')) return formatBytes(value);
  if (key.includes('percent')) return formatPercent(value);
  return Math.abs(value) >= 1000 && !['step', 'pid', 'rank'].includes(key) ? formatCount(value) : formatNumber(value);
}

function column<Row>([key, title = '', dropRank]: Spec<Row>): Column<Row> {
  const value = (row: Row) => row[key] as Cell;
  const text = (row: Row): string => {
    const cell = value(row);
    return typeof cell === 'number'
      ? numberText(key, cell)
      : truncate(printable(String(cell).slice(0, 400)), MAX_NAME_CELLS);
  };
  return {
    key,
    title,
    value,
    text,
    minWidth: key === 'short_name' ? MIN_KERNEL_CELLS : MIN_NAME_CELLS,
    ...(dropRank && { dropRank }),
  };
}

// biome-ignore lint/suspicious/noExplicitAny: tables of different rows share a list
export type AnyTable = Table<any>;

export const tableOf = <Row>(rows: readonly Row[], specs: Spec<Row>[]): AnyTable => ({
  rows,
  columns: specs.map(column),
});

/** A table for the terminal, without the columns that are empty or only for CSV. */
export function screenLines({ rows, columns }: AnyTable): string[] {
  const shown = columns.filter(({ title, value }) => title !== '' && rows.some((row) => value(row) !== null));
  return tableLines({ rows, columns: shown }, terminalWidth());
}
