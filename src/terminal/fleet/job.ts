import type { FleetJobGpu, FleetJobReport } from '../../agent/fleet/job.js';
import { printable } from '../../core/printable.js';
import type { Column, Table } from '../../core/report.js';
import { formatBytes, formatEnergy, formatSeconds, hours, plural } from '../../core/units.js';
import { figure, percent, watts } from '../agent/jobs.js';
import { titled } from '../device/status.js';
import { style } from '../style.js';
import { section } from './survey.js';

type NodeRow = FleetJobReport['nodes'][number];

const NODE_COLUMNS: Column<NodeRow>[] = [
  { key: 'node', title: 'Node', value: ({ node }) => node, minWidth: 16 },
  figure('gpu_count', 'GPUs', (node) => node.gpu_count, String),
  figure('energy_j', 'Energy', (node) => node.energy_j, formatEnergy),
  figure('power_w', 'Power', (node) => node.power_w, watts, 2),
  figure('gfx_activity_percent', 'Busy', (node) => node.gfx_activity_percent, percent),
  figure('vram_peak_bytes', 'Memory peak', (node) => node.vram_peak_bytes, formatBytes, 3),
  figure('idle_gpu_hours', 'Idle GPU-hours', (node) => node.idle_gpu_hours, hours),
  figure('throttled_s', 'Throttled', (node) => node.throttled_s, formatSeconds, 1),
];

export function fleetJobLines(job: FleetJobReport, all: boolean): string[] {
  const { idle_gpu_hours, gpu_hours, gap_s } = job;
  const energy = job.energy_j === null ? 'an unknown energy' : formatEnergy(job.energy_j);
  const who = printable(job.user ? `${job.id} of ${job.user}` : job.id);
  const where = `${plural(job.gpu_count, 'GPU')} of ${plural(job.nodes.length, 'node')}`;
  const totals = [
    idle_gpu_hours !== null &&
      gpu_hours &&
      `${hours(idle_gpu_hours)} of ${hours(gpu_hours)} GPU-hours idle (${percent((100 * idle_gpu_hours) / gpu_hours)})`,
    job.gfx_activity_percent !== null && `${percent(job.gfx_activity_percent)} busy`,
    job.throttled_s && `throttled for ${formatSeconds(job.throttled_s)}`,
    job.ecc_uncorrectable && style.red(plural(job.ecc_uncorrectable, 'uncorrectable ECC error')),
  ].filter(Boolean);
  const caveats = [
    job.energy_shared && 'Some of its GPUs were shared, and their whole energy is counted.',
    gap_s && gap_s >= 0.5 && `A GPU has no samples for ${formatSeconds(gap_s)}.`,
  ].filter((caveat) => typeof caveat === 'string');
  const rows = job.nodes.toSorted((a, b) => (a.gfx_activity_percent ?? 0) - (b.gfx_activity_percent ?? 0));
  return [
    titled(
      `Job ${who} ${job.state === 'running' ? 'is running, and has used' : 'used'} ${energy} in ${formatSeconds(job.duration_s ?? 0)} on ${where}`,
      job.simulated,
    ),
    ...(totals.length > 0 ? [`In all: ${totals.join(', ')}.`] : []),
    ...caveats.map(style.yellow),
    ...section('Nodes, the least busy first', { columns: NODE_COLUMNS, rows }, all),
  ];
}

/** A row for each GPU, for CSV. */
export function fleetJobTable({ gpus, simulated }: FleetJobReport): Table<FleetJobGpu> {
  const keys = Object.keys(gpus[0] ?? {}) as (keyof FleetJobGpu)[];
  const columns = keys.map((key): Column<FleetJobGpu> => ({ key, title: key, value: (gpu) => gpu[key] }));
  return { columns: [...columns, { key: 'simulated', title: 'simulated', value: () => simulated }], rows: gpus };
}
