import type { Cell } from '../../core/report.js';
import type { GpuProcess } from '../../device/processes/tracker.js';
import type { GpuSample } from '../../device/sampler.js';
import type { Frame } from '../../device/sampler-protocol.js';
import { PROCESS_COLUMNS } from '../device/processes.js';
import { temperatureOf } from '../device/status.js';

/** Enough for the widest graph. */
const HISTORY_POINTS = 800;
/** The columns to sort by, each with whether its largest value comes first. */
const SORTS: [key: string, descending: boolean][] = [
  ['gpu', false],
  ['vram_bytes', true],
  ['cu_occupancy', true],
  ['engine_percent', true],
  ['pid', false],
  ['user', false],
  ['command', false],
];

export interface Point {
  activity: number | null;
  vram: number | null;
  power: number | null;
  temperature: number | null;
}

const keyOf = ({ pid, gpu }: GpuProcess): string => `${pid} ${gpu}`;

function compare(a: Cell, b: Cell): number {
  return typeof a === 'number' && typeof b === 'number'
    ? a - b
    : Number(String(a) > String(b)) - Number(String(a) < String(b));
}

/** All that the live view shows. Keys change it, and the view draws it. */
export class TopState {
  frame: Frame | undefined;
  readonly history = new Map<number, Point[]>();
  pane: 'main' | 'detail' | 'help' = 'main';
  focus: 'gpus' | 'processes' = 'gpus';
  /** How far the detail or help pane has scrolled. */
  scroll = 0;
  gpuAt = 0;
  filter = '';
  isTypingFilter = false;
  isReversed = false;
  /** A signal that waits for the user's yes. Its target is fixed, whatever the table does meanwhile. */
  pending: { target: GpuProcess; signal: NodeJS.Signals } | undefined;
  private sortAt = 0;
  private processKey: string | undefined;

  constructor(
    readonly intervalMs: number,
    /** Shown in place of the keys, until one is pressed. */
    public message?: string,
  ) {}

  take(frame: Frame): void {
    const missed = this.frame ? Math.round((frame.monotonic_ms - this.frame.monotonic_ms) / this.intervalMs) - 1 : 0;
    const gap: Point[] = Array(Math.min(HISTORY_POINTS, Math.max(0, missed))).fill({
      activity: null,
      vram: null,
      power: null,
      temperature: null,
    });
    this.frame = frame;
    for (const gpu of frame.gpus) {
      const { gfx_activity_percent: activity, vram_used_bytes: vram, power_w: power } = gpu.metrics;
      const point = { activity, vram, power, temperature: temperatureOf(gpu) };
      this.history.set(gpu.index, [...(this.history.get(gpu.index) ?? []), ...gap, point].slice(-HISTORY_POINTS));
    }
  }

  get gpus(): GpuSample[] {
    return this.frame?.gpus ?? [];
  }

  get sort(): { key: string; descending: boolean } {
    const [key = 'gpu', descending = false] = SORTS[this.sortAt] ?? [];
    return { key, descending: descending !== this.isReversed };
  }

  /** Moves on to the next column that has any value. */
  sortByNext(): void {
    const hasValues = ([key]: [string, boolean]): boolean =>
      PROCESS_COLUMNS.some(
        (column) => column.key === key && this.processes().some((row) => column.value(row) !== null),
      );
    this.sortAt = Math.max(
      0,
      SORTS.findIndex((sort, at) => at > this.sortAt && hasValues(sort)),
    );
    this.isReversed = false;
  }

  /** Filtered and sorted, with missing values last. */
  processes(): GpuProcess[] {
    const { key, descending } = this.sort;
    const value = PROCESS_COLUMNS.find((column) => column.key === key)?.value ?? (() => null);
    const text = this.filter.toLowerCase();
    return (this.frame?.processes ?? [])
      .filter(({ pid, user, command, container }) =>
        [pid, user, command, container].join(' ').toLowerCase().includes(text),
      )
      .sort(
        (a, b) =>
          Number(value(a) === null) - Number(value(b) === null) || compare(value(a), value(b)) * (descending ? -1 : 1),
      );
  }

  /** The selection follows its process as rows move, and is lost when that ends. */
  selectedProcess(rows = this.processes()): GpuProcess | undefined {
    return this.focus === 'processes' ? rows.find((row) => keyOf(row) === this.processKey) : undefined;
  }

  /** Moves the selection down the GPUs and on into the processes, or back. */
  move(by: number): void {
    const rows = this.processes();
    const { length } = this.gpus;
    const from = this.focus === 'gpus' ? this.gpuAt : length + rows.findIndex((row) => keyOf(row) === this.processKey);
    this.select(Math.max(0, Math.min(length + rows.length - 1, from + by)), rows);
  }

  switchFocus(): void {
    this.select(this.focus === 'gpus' ? this.gpus.length : this.gpuAt, this.processes());
  }

  private select(at: number, rows: GpuProcess[]): void {
    const process = rows[at - this.gpus.length];
    this.focus = process ? 'processes' : 'gpus';
    this.processKey = process && keyOf(process);
    const gpuAt = process ? this.gpus.findIndex(({ index }) => index === process.gpu) : at;
    if (this.gpus[gpuAt]) this.gpuAt = gpuAt;
  }
}
