import { printable } from '../core/printable.js';
import type { Column, Table } from '../core/report.js';
import { MISSING } from '../core/report.js';
import { style, terminalWidth } from './style.js';
import { fitText, width } from './text.js';

const GAP = '  ';

interface LaidOut<Row> {
  column: Column<Row>;
  cells: string[];
  width: number;
}

function cellText<Row>(column: Column<Row>, row: Row): string {
  const value = column.value(row);
  if (value === null) return style.dim(MISSING);
  return column.text?.(row) ?? printable(String(value));
}

const narrowest = <Row>({ column, width }: LaidOut<Row>): number => Math.min(width, column.minWidth ?? width);
const span = (widths: number[]): number => widths.reduce((sum, cells) => sum + cells + GAP.length, -GAP.length);

function fitInto<Row>(all: LaidOut<Row>[], limit: number): LaidOut<Row>[] {
  let shown = all;
  const droppable = all.filter(({ column }) => column.dropRank !== undefined);
  for (const dropped of droppable.sort((a, b) => (b.column.dropRank ?? 0) - (a.column.dropRank ?? 0))) {
    if (span(shown.map(narrowest)) > limit) shown = shown.filter((laid) => laid !== dropped);
  }
  let excess = Math.max(0, span(shown.map((laid) => laid.width)) - limit);
  for (const laid of shown.toSorted((a, b) => b.width - a.width)) {
    const cut = Math.min(excess, laid.width - narrowest(laid));
    laid.width -= cut;
    excess -= cut;
  }
  return shown;
}

/** The header line, then a line a row. Numbers align right unless the column says otherwise. */
export function tableLines<Row>({ columns, rows }: Table<Row>, limit = terminalWidth()): string[] {
  const all = columns.map((column) => {
    const cells = [style.bold(column.title), ...rows.map((row) => cellText(column, row))];
    return { column, cells, width: cells.reduce((widest, cell) => Math.max(widest, width(cell)), 0) };
  });
  const padded = fitInto(all, limit).map(({ column, cells, width }) => {
    const align = column.align ?? (rows.some((row) => typeof column.value(row) === 'number') ? 'right' : 'left');
    return cells.map((cell) => fitText(cell, width, align));
  });
  return Array.from({ length: rows.length + 1 }, (_, line) =>
    padded
      .map((cells) => cells[line])
      .join(GAP)
      .trimEnd(),
  );
}
