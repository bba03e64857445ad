export type Cell = string | number | boolean | null;

/** One column of a tabular report. CSV shows `key` and `value`; a terminal shows `title` and `text`. */
export interface Column<Row> {
  /** snake_case, ending in its unit. */
  key: string;
  title: string;
  value(row: Row): Cell;
  /** The value as a person reads it, perhaps coloured. The caller makes users' text printable. */
  text?(row: Row): string;
  align?: 'left' | 'right';
  /** On a narrow terminal, the text may be cut to this many cells. */
  minWidth?: number;
  /** On a terminal that is still too narrow, columns are left out, the highest rank first. */
  dropRank?: number;
}

export interface Table<Row> {
  columns: readonly Column<Row>[];
  rows: readonly Row[];
}

export const MISSING = '-';
