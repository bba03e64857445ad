import { formatCount } from '../../core/units.js';
import { listSome } from './missing-passes.js';
import { type Batch, HEAD, HEAD_WIDTH, type Launch, type Pass } from './pass.js';
import type { Workload } from './workload.js';

/** A pass's wanted counters, and where in the joined row the first of them goes. */
export interface Demand {
  wanted: number[];
  offset: number;
}

interface HeldBatch extends Batch {
  /** Rows that have not been joined yet. */
  unused: number;
}

/** A dispatch that some passes have given and others may still give. */
interface Waiting {
  batches: (HeldBatch | undefined)[];
  bases: number[];
}

interface Queue {
  launch: Launch;
  /** How many of the launch's dispatches each pass has given. */
  seen: number[];
  waiting: Map<number, Waiting>;
  joined: number;
}

/** One duration for a dispatch from its duration in each pass. NaN where a pass has none. */
function blendDurations(durations: Float64Array, { passes, durations: rule }: Workload): number {
  const weightOf = (pass: number): number => (rule === 'mean' ? 1 : (passes[pass] as Pass).counters.length);
  let total = 0;
  let weight = 0;
  for (let pass = 0; pass < durations.length; pass++) {
    if (Number.isNaN(durations[pass])) continue;
    total += durations[pass] as number;
    weight += weightOf(pass);
  }
  if (rule === 'mean' || weight === 0) return total / weight;
  // The median lies between the least value with half the weight at or below it, and the least with more than half.
  let lower = Number.POSITIVE_INFINITY;
  let upper = Number.POSITIVE_INFINITY;
  for (const candidate of durations) {
    let below = 0;
    for (let pass = 0; pass < durations.length; pass++)
      if ((durations[pass] as number) <= candidate) below += weightOf(pass);
    if (2 * below >= weight) lower = Math.min(lower, candidate);
    if (2 * below > weight) upper = Math.min(upper, candidate);
  }
  return (lower + upper) / 2;
}

/** Matches the passes' dispatches by launch and occurrence. The passes advance together, so few rows wait at a time. */
class Joiner {
  private readonly queues: Queue[] = [];
  readonly ended: boolean[];
  readonly given: number[];
  private readonly durations: Float64Array;
  joined = 0;

  constructor(
    private readonly demands: readonly Demand[],
    private readonly workload: Workload,
    private readonly row: Float64Array,
    private readonly visit: (launch: Launch) => void,
  ) {
    this.ended = demands.map(() => false);
    this.given = demands.map(() => 0);
    this.durations = new Float64Array(demands.length);
  }

  take(pass: number, batch: Batch): void {
    const held: HeldBatch = { ...batch, unused: batch.launches.length };
    const width = HEAD_WIDTH + (this.demands[pass] as Demand).wanted.length;
    let base = 0;
    for (const launch of batch.launches) {
      this.queues[launch.index] ??= { launch, seen: this.demands.map(() => 0), waiting: new Map(), joined: 0 };
      const queue = this.queues[launch.index] as Queue;
      const occurrence = (queue.seen[pass] as number)++;
      let waiting = queue.waiting.get(occurrence);
      if (!waiting) {
        waiting = { batches: new Array(this.demands.length), bases: new Array(this.demands.length) };
        queue.waiting.set(occurrence, waiting);
      }
      waiting.batches[pass] = held;
      waiting.bases[pass] = base;
      base += width;
      this.drain(queue);
    }
    (this.given[pass] as number) += batch.launches.length;
  }

  end(pass: number): void {
    this.ended[pass] = true;
    this.queues.forEach((queue) => void this.drain(queue));
  }

  private drain(queue: Queue): void {
    const { seen, waiting } = queue;
    while (waiting.size > 0) {
      for (let pass = 0; pass < seen.length; pass++) {
        if ((seen[pass] as number) <= queue.joined && !this.ended[pass]) return;
      }
      this.assemble(waiting.get(queue.joined) as Waiting);
      waiting.delete(queue.joined++);
      this.joined++;
      this.visit(queue.launch);
    }
  }

  private assemble({ batches, bases }: Waiting): void {
    const { row, demands } = this;
    const { durations } = this;
    durations.fill(Number.NaN);
    row.fill(Number.NaN, 0, HEAD_WIDTH);
    for (let pass = 0; pass < demands.length; pass++) {
      const { wanted, offset } = demands[pass] as Demand;
      const batch = batches[pass];
      if (!batch) {
        row.fill(Number.NaN, offset, offset + wanted.length);
        continue;
      }
      const { values } = batch;
      const base = bases[pass] as number;
      for (let slot = 0; slot < HEAD_WIDTH; slot++)
        if (Number.isNaN(row[slot])) row[slot] = values[base + slot] as number;
      durations[pass] = values[base + HEAD.ns] as number;
      const from = base + HEAD_WIDTH;
      if (wanted.length > 32) row.set(values.subarray(from, from + wanted.length), offset);
      else for (let index = 0; index < wanted.length; index++) row[offset + index] = values[from + index] as number;
      if (--batch.unused === 0) batch.release?.();
    }
    if (this.workload.durations !== 'first' && demands.length > 1)
      row[HEAD.ns] = blendDurations(durations, this.workload);
    if (Number.isNaN(row[HEAD.id])) row[HEAD.id] = this.joined;
  }
}

/** Fills `row` with each dispatch in turn, and calls `visit`. `demands` has an entry for each pass. */
export async function joinPasses(
  workload: Workload,
  demands: readonly Demand[],
  row: Float64Array,
  visit: (launch: Launch) => void,
): Promise<void> {
  const joiner = new Joiner(demands, workload, row, visit);
  const { given, ended } = joiner;
  const cursors = workload.passes.map(async function* (pass, index) {
    yield* pass.read(demands[index]?.wanted ?? []);
  });
  try {
    for (let live = [...cursors.keys()]; live.length > 0; live = live.filter((pass) => !ended[pass])) {
      const behind = live.reduce((a, b) => ((given[b] as number) < (given[a] as number) ? b : a));
      const next = await cursors[behind]?.next();
      if (next?.value) joiner.take(behind, next.value);
      else joiner.end(behind);
    }
  } finally {
    for (const cursor of cursors) await cursor.return();
  }
  const short = workload.passes.flatMap(({ name }, pass) => {
    const count = given[pass] as number;
    return count < joiner.joined ? [`${name} has ${formatCount(count)}`] : [];
  });
  if (short.length > 0) {
    const lacking = `of ${formatCount(joiner.joined)} dispatches, ${listSome(short)}`;
    workload.warnings.add(`${lacking}: a metric averages only the dispatches that have its counters`);
  }
}
