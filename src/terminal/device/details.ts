import { printable } from '../../core/printable.js';
import type { Column } from '../../core/report.js';
import { formatBytes } from '../../core/units.js';
import { FIELD_GROUPS, type FieldName } from '../../device/fields/catalogue.js';
import type { PartitionSample } from '../../device/partition-sample.js';
import type { GpuSample } from '../../device/sampler.js';
import { style } from '../style.js';
import { tableLines } from '../table.js';
import { wrap } from '../text.js';
import { valueText } from './values.js';

const NAME_CELLS = 28;

/** A name and a value that may run over several lines. */
export function pairLines(name: string, text: string, limit: number, paint = (line: string) => line): string[] {
  return wrap(text, Math.max(20, limit - NAME_CELLS - 3)).map(
    (line, at) => `  ${(at === 0 ? name : '').padEnd(NAME_CELLS)} ${paint(line)}`,
  );
}

const PARTITION_COLUMNS: Column<PartitionSample>[] = [
  { key: 'id', title: 'Partition', value: ({ id }) => id },
  { key: 'hip', title: 'HIP', value: ({ hip_index }) => hip_index },
  { key: 'cus', title: 'CUs', value: ({ compute_units }) => compute_units },
  {
    key: 'busy',
    title: 'Busy',
    value: ({ metrics }) => metrics.gfx_activity_percent,
    text: ({ metrics }) => `${Math.round(metrics.gfx_activity_percent ?? 0)}%`,
  },
  {
    key: 'vram',
    title: 'VRAM',
    value: ({ metrics }) => metrics.vram_used_bytes,
    text: ({ metrics }) => formatBytes(metrics.vram_used_bytes ?? 0),
  },
  { key: 'render', title: 'Render node', value: ({ render_node }) => render_node, dropRank: 1 },
  { key: 'uuid', title: 'UUID', value: ({ uuid }) => uuid, dropRank: 2 },
];

/** Every field of one GPU under its heading. With `reasons`, the missing ones too. */
export function detailLines(gpu: GpuSample, limit: number, reasons: boolean): string[] {
  const { index, name, gfx, bdf, state, uuid, hip_index, render_node, partitions } = gpu;
  const identity = Object.entries({ bdf, gfx, state, uuid, hip_index, render_node }).filter(
    ([, value]) => value !== null,
  );
  const groups = Object.entries(FIELD_GROUPS).flatMap(([heading, fields]) => {
    const lines = (Object.keys(fields) as FieldName[]).flatMap((field) => {
      const value = gpu.metrics[field] ?? null;
      if (value !== null) return pairLines(field, valueText(field, value), limit);
      const reason = reasons && gpu.unavailable[field];
      return reason ? pairLines(field, `- ${printable(reason)}`, limit, style.dim) : [];
    });
    return lines.length > 0 ? [style.bold(heading), ...lines] : [];
  });
  const table = partitions.length > 1 ? tableLines({ columns: PARTITION_COLUMNS, rows: partitions }, limit - 2) : [];
  return [
    style.bold(`GPU ${index}: ${printable(name)}`),
    ...identity.flatMap(([key, value]) => pairLines(key, String(value), limit)),
    ...table.map((line) => `  ${line}`),
    ...groups,
  ];
}
