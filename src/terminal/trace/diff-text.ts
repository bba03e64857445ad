import { printable } from '../../core/printable.js';
import { formatNanoseconds } from '../../core/units.js';
import type { Change, TraceDiff } from '../../trace/diff.js';
import { style } from '../style.js';
import { type AnyTable, formatPercent, screenLines, tableOf } from './columns.js';

const signed = (value: number, format: (size: number) => string): string =>
  `${value < 0 ? '-' : '+'}${format(Math.abs(value))}`;

function percentText({ change_percent, after_ns, before_ns }: Change): string {
  if (change_percent === null) return 'new';
  return after_ns === 0 && before_ns > 0 ? 'gone' : signed(change_percent, formatPercent);
}

function changeLines(title: string, changes: Change[]): string[] {
  if (changes.length === 0) return [];
  const { columns } = tableOf(changes, [
    ['short_name', title],
    ['before_calls', 'Calls before', 1],
    ['after_calls', 'After', 1],
    ['before_ns', 'Time before'],
    ['after_ns', 'After'],
  ]);
  const coloured = (row: Change, text: string) =>
    row.change_ns > 0 ? style.red(text) : row.change_ns < 0 ? style.green(text) : text;
  const change = (key: string, text: (row: Change) => string) => ({
    key,
    title: key,
    value: (row: Change) => row.change_ns,
    text: (row: Change) => coloured(row, text(row)),
  });
  const added = [change('Change', (row) => signed(row.change_ns, formatNanoseconds)), change('%', percentText)];
  return ['', ...screenLines({ rows: changes, columns: [...columns, ...added] })];
}

export function diffLines(
  { total, time, kernels, operators, per_step }: TraceDiff,
  regressions: Change[],
  top: number,
): string[] {
  const { before_ns, after_ns, change_ns } = total;
  const verb = change_ns > 0 ? 'rose' : change_ns < 0 ? 'fell' : 'is unchanged';
  const amounts =
    change_ns === 0
      ? `at ${formatNanoseconds(after_ns)}`
      : `from ${formatNanoseconds(before_ns)} to ${formatNanoseconds(after_ns)} (${percentText(total)})`;
  const changed = (changes: Change[]) => changes.filter((change) => change.change_ns !== 0).slice(0, top);
  return [
    style.bold(`Kernel time${per_step ? ' a step' : ''} ${verb} ${amounts}.`),
    ...regressions
      .slice(0, top)
      .map((change) => style.red(`Over the limit: ${printable(change.short_name)} ${percentText(change)}`)),
    ...changeLines('GPU time', time),
    ...changeLines('Kernel', changed(kernels)),
    ...changeLines('Operator', changed(operators)),
  ];
}

/** Every change in one table, for CSV. */
export function diffTable({ total, time, kernels, operators }: TraceDiff): AnyTable {
  const groups = { total: [total], time, kernel: kernels, operator: operators };
  const rows = Object.entries(groups).flatMap(([by, changes]) => changes.map((change) => ({ by, ...change })));
  return tableOf(rows, [
    ['by'],
    ['name'],
    ['before_calls'],
    ['after_calls'],
    ['before_ns'],
    ['after_ns'],
    ['change_ns'],
    ['change_percent'],
  ]);
}
