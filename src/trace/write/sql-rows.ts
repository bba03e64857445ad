import type { Database } from '../../io/sqlite.js';

const BATCH_CHARACTERS = 1 << 16;

/** A value as an SQL literal. */
export function literal(value: string | number | null | undefined): string {
  if (typeof value === 'string') return `'${value.replaceAll("'", "''").replaceAll('\0', ' ')}'`;
  return Number.isFinite(value) ? String(value) : 'NULL';
}

/** Inserts rows many to a statement, which is several times faster than binding each. */
export class Inserter {
  private values = '';

  constructor(
    private readonly database: Database,
    /** A table, and perhaps its columns in brackets. */
    private readonly target: string,
  ) {}

  /** A row as SQL: literals, with commas between. */
  addSql(row: string): void {
    this.values += `${this.values && ','}(${row})`;
    if (this.values.length > BATCH_CHARACTERS) this.flush();
  }

  add(...row: (string | number | null | undefined)[]): void {
    this.addSql(row.map(literal).join());
  }

  flush(): void {
    if (this.values) this.database.script(`INSERT INTO ${this.target} VALUES ${this.values}`);
    this.values = '';
  }
}
