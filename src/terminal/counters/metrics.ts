import { printable } from '../../core/printable.js';
import type { Column, Table } from '../../core/report.js';
import { formatPercent, formatValue } from '../../core/units.js';
import type { Explanation } from '../../counters/explain.js';
import type { MetricDefinition } from '../../counters/metrics/definitions.js';
import type { CounterReport, KernelReport, MetricValue } from '../../counters/report.js';
import { style } from '../style.js';
import { tableLines } from '../table.js';
import { heading, numberColumn, paragraph, textColumn } from './format.js';

const quantileColumns = (percents: readonly number[]): Column<MetricValue>[] =>
  percents.map((percent, place) => ({
    key: `p${percent}`,
    title: `P${percent}`,
    value: ({ quantiles }) => quantiles?.[place] ?? null,
    text: ({ quantiles }) => formatValue(quantiles?.[place] ?? 0),
    align: 'right',
  }));

function valueColumns(rows: readonly MetricValue[], percents: readonly number[]): Column<MetricValue>[] {
  const columns: Column<MetricValue>[] = [
    textColumn('id', 'Id', { dropRank: 1 }),
    textColumn('metric', 'Metric', { minWidth: 32 }),
    textColumn('series', 'Channel', { align: 'right' }),
    numberColumn('avg', 'Avg'),
    numberColumn('min', 'Min', undefined, { dropRank: 3 }),
    numberColumn('max', 'Max', undefined, { dropRank: 3 }),
    ...quantileColumns(percents),
    textColumn('unit', 'Unit', { minWidth: 8 }),
    numberColumn('peak', 'Peak', undefined, { dropRank: 4 }),
    numberColumn('percent_of_peak', 'Of peak', formatPercent, { dropRank: 2 }),
    {
      key: 'note',
      title: 'Note',
      value: ({ impossible, unavailable }) => impossible ?? unavailable ?? '',
      text: ({ impossible, unavailable = '' }) =>
        impossible ? style.red(`impossible: ${impossible}`) : style.dim(printable(unavailable)),
      minWidth: 11,
    },
  ];
  return columns.filter((column) => column.key === 'avg' || rows.some((row) => (column.value(row) ?? '') !== ''));
}

function groupBy<Row>(rows: readonly Row[], keyOf: (row: Row) => string): Map<string, Row[]> {
  const groups = new Map<string, Row[]>();
  for (const row of rows) {
    const group = groups.get(keyOf(row)) ?? [];
    group.push(row);
    groups.set(keyOf(row), group);
  }
  return groups;
}

export const kernelHeading = ({ index, name }: KernelReport): string[] => heading(`Kernel ${index}: ${name}`);

/** A kernel's metrics, table by table. One that has no value at all takes a single line. */
export function metricLines({ metrics }: KernelReport, { definitions, quantile_percents }: CounterReport): string[] {
  const titles = new Map(definitions.map(({ table_id, table }) => [table_id, table]));
  return [...groupBy(metrics, ({ table_id }) => table_id)].flatMap(([id, rows]) => [
    ...heading(`${id} ${titles.get(id)}`),
    ...(rows.length > 1 && rows.every(({ avg }) => avg === null)
      ? paragraph(`No values: ${rows[0]?.unavailable}`).map((line) => style.dim(line))
      : tableLines({ columns: valueColumns(rows, quantile_percents), rows })),
  ]);
}

export const definitionTable = (rows: readonly MetricDefinition[]): Table<MetricDefinition> => ({
  rows,
  columns: (['id', 'table_id', 'table', 'metric', 'unit', 'formula', 'peak_formula', 'meaning'] as const).map((key) =>
    textColumn(key, key),
  ),
});

export function definitionLines(definitions: readonly MetricDefinition[]): string[] {
  const columns: Column<MetricDefinition>[] = [
    textColumn('id', 'Id'),
    textColumn('metric', 'Metric', { minWidth: 24 }),
    textColumn('unit', 'Unit', { dropRank: 1 }),
    textColumn('meaning', 'Meaning', { minWidth: 20, dropRank: 2 }),
  ];
  return [...groupBy(definitions, ({ table_id, table }) => `${table_id} ${table}`)].flatMap(([title, rows]) => [
    ...heading(title),
    ...tableLines({ columns, rows }).slice(1),
  ]);
}

export function explanationLines(explanation: Explanation, top: number): string[] {
  const { id, metric, unit, table, meaning, formula, peak_formula, terms, kernels } = explanation;
  const counterColumns: Column<[string, number | null]>[] = [
    { key: 'counter', title: 'Counter', value: ([name]) => name },
    {
      key: 'mean',
      title: 'Mean of a dispatch',
      value: ([, mean]) => mean,
      text: ([, mean]) => formatValue(mean ?? 0),
      align: 'right',
    },
  ];
  const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);
  return [
    ...heading(`${id} ${metric}${unit && ` [${unit}]`}, in "${table}"`),
    ...paragraph(meaning),
    '',
    ...paragraph(`value = ${formula}`, '  '),
    ...(peak_formula ? paragraph(`peak = ${peak_formula}`, '  ') : []),
    ...Object.entries(terms).flatMap(([name, term]) => paragraph(`${name} = ${term ?? 'unknown'}`, '  ')),
    ...kernels
      .slice(0, top)
      .flatMap(({ short_name, values, counters }) => [
        ...heading(short_name),
        ...indented(tableLines({ columns: valueColumns(values, []).slice(2), rows: values })),
        ...indented(tableLines({ columns: counterColumns, rows: Object.entries(counters) })),
      ]),
    ...(kernels.length > top ? ['', style.dim(`${kernels.length - top} more kernels: -k KERNEL or --top N.`)] : []),
  ];
}
