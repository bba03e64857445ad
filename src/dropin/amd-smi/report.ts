import { printable } from '../../core/printable.js';
import type { Cell } from '../../core/report.js';

export const NA = 'N/A';

/** A value and its unit: an object in JSON, the two together in text, and the bare value in CSV. */
export class Quantity {
  constructor(
    readonly value: number,
    readonly unit: string,
    private readonly text?: string,
  ) {}

  toJSON(): object {
    return { value: this.value, unit: this.unit };
  }

  toString(): string {
    return this.text ?? `${this.value} ${this.unit === 'C' ? '°C' : this.unit}`;
  }
}

/** Null and undefined are shown as "N/A". */
export type Value = string | number | boolean | null | undefined | Quantity | Value[] | Tree;
export interface Tree {
  [key: string]: Value;
}

type Maybe = number | null | undefined;

/** Rounded to `digits` decimals. */
export function amount(value: Maybe, unit: string, digits = 0): Quantity | undefined {
  if (value === undefined || value === null) return undefined;
  return digits ? new Quantity(Number(value.toFixed(digits)), unit) : new Quantity(Math.round(value), unit);
}

export const megabytes = (bytes: Maybe): number | undefined =>
  bytes === undefined || bytes === null ? undefined : Math.floor(bytes / 2 ** 20);

/** Bytes, which text shows in the unit that suits them. */
export function size(bytes: Maybe): Quantity | undefined {
  if (bytes === undefined || bytes === null) return undefined;
  const step = Math.min(4, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return new Quantity(bytes, 'B', `${(bytes / 1024 ** step).toFixed(1)} ${['B', 'KB', 'MB', 'GB', 'TB'][step]}`);
}

export const onOrOff = (isOn: boolean | undefined): Value =>
  isOn === undefined ? isOn : isOn ? 'ENABLED' : 'DISABLED';

export const padded = <T>(length: number, entry: (at: number) => T): T[] =>
  Array.from({ length }, (_, at) => entry(at));

/** What a command has to say, in each format. */
export interface Report {
  json: Value;
  text(): string[];
  rows(): Tree[];
  /** The exit status, if it is not 0. */
  status?: number;
}

const isTree = (value: Value): value is Tree =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Quantity);

export const cellText = (value: Value): string =>
  Array.isArray(value) ? `[${value.map(cellText).join(', ')}]` : printable(String(value ?? NA));

export function treeLines(tree: Tree, depth: number): string[] {
  return Object.entries(tree).flatMap(([key, value]) => {
    const label = `${'    '.repeat(depth)}${key.toUpperCase().replace(/^(PROCESS_INFO)_\d+$/, '$1')}:`;
    const children = [value].flat().filter(isTree);
    return children.length > 0
      ? [label, ...children.flatMap((child) => treeLines(child, depth + 1))]
      : `${label} ${cellText(value)}`;
  });
}

/** A device's record: its first key heads it, and a blank line ends it. */
export const recordLines = (record: Tree): string[] => [
  ...treeLines(record, 1).map((line, at) => (at ? line : line.trim())),
  '',
];

export const records = (all: Tree[], json: Value = all): Report => ({
  json,
  text: () => all.flatMap(recordLines),
  rows: () => all,
});

/** Columns as wide as their widest cell, under the keys in capitals. */
export function tableLines(rows: readonly Tree[]): string[] {
  const keys = Object.keys(rows[0] ?? {});
  const cells = [keys.map((key) => key.toUpperCase()), ...rows.map((row) => keys.map((key) => cellText(row[key])))];
  const widths = keys.map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0)) + 2);
  return cells.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('')
      .trimEnd(),
  );
}

function csvCell(value: Value): Cell {
  if (value instanceof Quantity) return value.value;
  if (Array.isArray(value)) return `[${value.map(csvCell).join(', ')}]`;
  return isTree(value) ? Object.values(value).map(csvCell).join(' ') : (value ?? NA);
}

function leavesOf(tree: Tree): [name: string, cell: Cell][] {
  return Object.entries(tree).flatMap(([key, value]): [string, Cell][] => {
    if (!isTree(value)) return [[key, csvCell(value)]];
    if (Object.keys(value).length <= 1) return leavesOf(value);
    return Object.entries(value).flatMap(([name, member]) => {
      const entries = isTree(member)
        ? Object.entries(member).map(([part, leaf]) => [`${name}_${part}`, leaf])
        : [[name, member]];
      return leavesOf(Object.fromEntries(entries));
    });
  });
}

/**
 * amd-smi's columns: a section's name is dropped, and the name of a group within it joins its members'. Where two
 * sections share a name amd-smi keeps the last, so the earlier one's column gets its section's name here.
 */
export function flatten(tree: Tree): Record<string, Cell> {
  const leaves = Object.entries(tree).flatMap(([section, value]) =>
    leavesOf({ [section]: value }).map(([name, cell]) => ({ section, name, cell })),
  );
  const owners = new Map(leaves.map(({ name, section }) => [name, section]));
  return Object.fromEntries(
    leaves.map(({ section, name, cell }) => [owners.get(name) === section ? name : `${section}_${name}`, cell]),
  );
}

function plain(value: Value): unknown {
  if (typeof value !== 'object' || value === null) return value ?? NA;
  if (value instanceof Quantity) return value.toJSON();
  if (Array.isArray(value)) return value.map(plain);
  const copy: Record<string, unknown> = {};
  for (const key in value) copy[key] = plain(value[key]);
  return copy;
}

export const jsonText = (value: Value, indent: number): string => JSON.stringify(plain(value), null, indent);
