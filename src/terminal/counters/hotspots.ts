import { basename } from 'node:path';
import { printable } from '../../core/printable.js';
import type { Column, Table } from '../../core/report.js';
import { formatCount, formatPercent } from '../../core/units.js';
import type { Hotspot, HotspotProfile } from '../../counters/report.js';
import { tableLines } from '../table.js';
import { heading, numberColumn, pageWidth, paragraph, textColumn } from './format.js';

const KINDS = { host_trap: 'Host-trap PC samples', stochastic: 'Stochastic PC samples', thread_trace: 'Thread trace' };

const columnsFor = (instruction: string, weight: string): Column<Hotspot>[] => [
  numberColumn('percent', 'Share', formatPercent),
  numberColumn('weight', weight, formatCount, { dropRank: 2 }),
  numberColumn('stalled', 'Stalled', formatCount, { dropRank: 3 }),
  textColumn('source', 'Source', { text: ({ source }) => printable(basename(source ?? '')), minWidth: 16 }),
  textColumn('instruction', instruction, { minWidth: 22 }),
  textColumn('stall_reason', 'Main stall', { minWidth: 14, dropRank: 1 }),
];

export const hotspotTable = (profiles: readonly HotspotProfile[]): Table<Hotspot & { file: string; unit: string }> => ({
  columns: [textColumn('file', 'File'), textColumn('unit', 'Unit'), ...columnsFor('', '')],
  rows: profiles.flatMap(({ file, unit, instructions }) => instructions.map((spot) => ({ file, unit, ...spot }))),
});

export function hotspotLines(
  { file, kind, unit, total, instructions, lines, stall_reasons }: HotspotProfile,
  top: number,
): string[] {
  const table = (spots: Hotspot[], title: string): string[] => {
    const rows = spots.slice(0, top);
    const columns = columnsFor(title, unit === 'cycles' ? 'Cycles' : 'Samples').filter((column) =>
      rows.some((row) => column.value(row) !== null),
    );
    return rows.length > 0 ? tableLines({ columns, rows }, pageWidth()) : [];
  };
  const reasons = stall_reasons.slice(0, top).map(({ reason, percent }) => `${reason} ${formatPercent(percent)}`);
  return [
    ...heading(`${KINDS[kind]}: ${formatCount(total)} ${unit} in ${basename(file)}`),
    ...(reasons.length > 0 ? paragraph(`Stalls: ${reasons.join(', ')}.`) : []),
    ...table(instructions, 'Hot instruction'),
    '',
    ...(lines.length > 0
      ? table(lines, 'Hottest on the line')
      : total > 0
        ? ['No source lines: build with -g to get them.']
        : []),
  ];
}
