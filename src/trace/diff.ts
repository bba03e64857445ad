import { shortKernelName } from '../core/kernel-name.js';
import { sum } from '../core/statistics.js';
import { gpuTime } from './analyze/gpu-time.js';
import { operatorRows, UNATTRIBUTED } from './analyze/kernels.js';
import { Links } from './analyze/links.js';
import { findSteps } from './analyze/regions.js';
import { groupEvents } from './analyze/totals.js';
import { Kind, nameOf, type Trace } from './model.js';

export interface Change {
  name: string;
  short_name: string;
  before_calls: number | null;
  after_calls: number | null;
  before_ns: number;
  after_ns: number;
  change_ns: number;
  /** Null for what is new. */
  change_percent: number | null;
}

export interface TraceDiff {
  /** Where the traces hold different numbers of steps, every figure is for one step. */
  per_step: boolean;
  total: Change;
  /** The parts of the span, summed over the GPUs. */
  time: Change[];
  /** The largest change first. */
  kernels: Change[];
  operators: Change[];
  warnings: string[];
}

type Totals = Map<string, { calls: number | null; total_ns: number }>;

const TOTAL = 'all kernels';
const TIME_PARTS = ['span', 'compute', 'exposed_communication', 'exposed_copy', 'idle'] as const;
/** A kernel or operator with less of the kernel time than this is too noisy to fail a check. */
const MIN_SHARE = 0.01;

function measure(trace: Trace) {
  const links = new Links(trace);
  const { events } = trace;
  const groups = groupEvents(events, links.ofKind(Kind.kernel), (kernel) => events.name(kernel));
  const gpus = trace.gpus.map((_, gpu) => gpuTime(links, gpu));
  const calls = links.ofKind(Kind.kernel).length;
  const tables = {
    total: new Map([[TOTAL, { calls, total_ns: sum(groups.map(([, { total }]) => total)) }]]),
    time: new Map(
      TIME_PARTS.map((part) => [
        part.replace('_', ' '),
        { calls: null, total_ns: sum(gpus.map((gpu) => gpu[`${part}_ns`])) },
      ]),
    ),
    kernels: new Map(groups.map(([, group]) => [nameOf(trace, group.longest), group.durations()])),
    operators: new Map(operatorRows(links).map((row) => [row.name, row])),
  } satisfies Record<string, Totals>;
  return { tables, calls, steps: new Set(findSteps(links).map(({ step }) => step)).size };
}

/** How kernels and operators changed from one trace to another. */
export function diffTraces(before: Trace, after: Trace): TraceDiff {
  const [a, b] = [measure(before), measure(after)];
  const perStep = a.steps > 0 && b.steps > 0 && a.steps !== b.steps;
  const changes = (table: keyof typeof a.tables): Change[] => {
    const [old, now]: Totals[] = [a.tables[table], b.tables[table]];
    const side = (totals: Totals | undefined, name: string, steps: number) => {
      const { calls, total_ns } = totals?.get(name) ?? { calls: 0, total_ns: 0 };
      const scale = perStep ? steps : 1;
      return { calls: calls && calls / scale, time: Math.round(total_ns / scale) };
    };
    return [...new Set([...(old?.keys() ?? []), ...(now?.keys() ?? [])])].map((name) => {
      const [from, to] = [side(old, name, a.steps), side(now, name, b.steps)];
      return {
        name,
        short_name: table === 'kernels' ? shortKernelName(name) : name,
        before_calls: from.calls,
        after_calls: to.calls,
        before_ns: from.time,
        after_ns: to.time,
        change_ns: to.time - from.time,
        change_percent: from.time > 0 ? (100 * (to.time - from.time)) / from.time : to.time > 0 ? null : 0,
      };
    });
  };
  const bySize = (x: Change, y: Change) => Math.abs(y.change_ns) - Math.abs(x.change_ns);
  const empty = [a.calls === 0 && before, b.calls === 0 && after].flatMap((trace) =>
    trace ? [`${trace.sources[0]?.path} holds no kernels`] : [],
  );
  return {
    per_step: perStep,
    total: changes('total')[0] as Change,
    time: changes('time'),
    kernels: changes('kernels').sort(bySize),
    operators: a.tables.operators.size > 0 && b.tables.operators.size > 0 ? changes('operators').sort(bySize) : [],
    warnings: [...new Set([...before.warnings, ...after.warnings, ...empty])],
  };
}

/** What grew by more than `percent`: the kernel time in all, or a kernel or operator with at least 1% of it. */
export function regressionsOver({ total, kernels, operators }: TraceDiff, percent: number): Change[] {
  const counts = (change: Change) => change.after_ns >= total.after_ns * MIN_SHARE && change.name !== UNATTRIBUTED;
  return [total, ...kernels, ...operators].filter((change) => counts(change) && (change.change_percent ?? 0) > percent);
}
