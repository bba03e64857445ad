import { printable } from '../core/printable.js';
import type { Cell, Table } from '../core/report.js';

function csvCell(cell: Cell): string {
  if (cell === null) return '';
  if (typeof cell !== 'string') return String(cell);
  // A spreadsheet runs a cell that starts like a formula, unless an apostrophe marks it as text.
  const text = printable(/^\s*[=+\-@]/.test(cell) && Number.isNaN(Number(cell)) ? `'${cell}` : cell);
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export const csvLine = (cells: readonly Cell[]): string => `${cells.map(csvCell).join(',')}\n`;

export function toCsv<Row>({ columns, rows }: Table<Row>, header = true): string {
  const body = rows.map((row) => csvLine(columns.map((column) => column.value(row)))).join('');
  return header ? csvLine(columns.map((column) => column.key)) + body : body;
}
