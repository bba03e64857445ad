import type { Column } from '../../core/report.js';
import { formatBytes } from '../../core/units.js';
import type { GpuProcess } from '../../device/processes/tracker.js';

const size = (key: 'vram_bytes' | 'gtt_bytes', title: string, dropRank?: number): Column<GpuProcess> => ({
  key,
  title,
  value: (row) => row[key],
  text: (row) => formatBytes(row[key] ?? 0),
  dropRank,
});

export const PROCESS_COLUMNS: Column<GpuProcess>[] = [
  { key: 'gpu', title: 'GPU', value: ({ gpu }) => gpu },
  { key: 'pid', title: 'PID', value: ({ pid }) => pid },
  { key: 'user', title: 'User', value: ({ user }) => user, minWidth: 8 },
  { key: 'type', title: 'Type', value: ({ type }) => type, dropRank: 3 },
  size('vram_bytes', 'VRAM'),
  size('gtt_bytes', 'GTT', 4),
  { key: 'cu_occupancy', title: 'CUs', value: ({ cu_occupancy }) => cu_occupancy, dropRank: 1 },
  {
    key: 'engine_percent',
    title: 'Engine',
    value: ({ engine_percent }) => engine_percent,
    text: ({ engine_percent }) => `${Math.round(engine_percent ?? 0)}%`,
    dropRank: 1,
  },
  { key: 'container', title: 'Container', value: ({ container }) => container, dropRank: 2 },
  {
    key: 'command',
    title: 'Command',
    value: ({ command, outside }) => (outside ? '(outside this container)' : command),
    minWidth: 30,
  },
];

/** The columns that say something about these processes. */
export const usefulProcessColumns = (rows: readonly GpuProcess[]): Column<GpuProcess>[] =>
  PROCESS_COLUMNS.filter((column) => column.dropRank === undefined || rows.some((row) => column.value(row) !== null));
