import { joinPasses } from '../read/join.js';
import { HEAD, type Launch } from '../read/pass.js';
import type { Workload } from '../read/workload.js';
import { Program, type Ratio } from './program.js';
import type { Resolved } from './resolve.js';

export type DispatchFilter = (id: number, gpu: number) => boolean;

export interface Summary {
  avg: number;
  min: number;
  max: number;
}

/** What the dispatches of one kernel add up to. */
export interface KernelSums {
  name: string;
  dispatches: number;
  /** Of each dispatch that has one. */
  durations: number[];
  /** The first dispatch's launch, and the durations of all that share it. */
  firstLaunch: Launch;
  firstLaunchDurations: number[];
  gpus: Set<number>;
  /**
   * For each distinct ratio: the sum of its tops, the sum of its bottoms, its least and its greatest value. After one
   * dispatch it is still that dispatch's row, which is far smaller: a tuning run has thousands of such kernels.
   */
  sums: Float64Array;
}

/** Makes the least and the greatest value of the ratio at `at` take in another. */
function widen(sums: Float64Array, at: number, value: number): void {
  if (value < (sums[at | 2] as number)) sums[at | 2] = value;
  if (value > (sums[at | 3] as number)) sums[at | 3] = value;
}

/** Evaluates a list of formulas on each dispatch of a workload. */
export class Measurement {
  private readonly scales: Float64Array;
  private readonly linked;
  /** Which distinct ratio each formula is. Many differ only in scale. */
  private readonly places: number[];
  private readonly tops: Int32Array;
  private readonly bottoms: Int32Array;
  /** How many have no divisor, as plain counts do. They come first. */
  private readonly undivided: number;
  private readonly emptySums: Float64Array;

  constructor(
    private readonly workload: Workload,
    formulas: readonly Resolved[],
    private readonly filter: DispatchFilter,
  ) {
    const program = new Program(workload.passes);
    const ratios = formulas.map((formula) => program.compile(formula));
    this.scales = Float64Array.from(ratios.map(({ scale }) => scale));
    this.linked = program.link();
    const { row, one } = this.linked;
    const keyOf = ({ top, bottom }: Ratio): number =>
      (bottom.index === one ? 0 : bottom.index + 1) * row.length + top.index;
    const distinct = [...new Map(ratios.map((ratio) => [keyOf(ratio), ratio]))].sort(([a], [b]) => a - b);
    const places = new Map(distinct.map(([key], place) => [key, place]));
    this.places = ratios.map((ratio) => places.get(keyOf(ratio)) as number);
    this.tops = Int32Array.from(distinct.map(([, { top }]) => top.index));
    this.bottoms = Int32Array.from(distinct.map(([, { bottom }]) => bottom.index));
    this.undivided = distinct.filter(([key]) => key < row.length).length;
    this.emptySums = new Float64Array(4 * distinct.length);
    for (let at = 0; at < this.emptySums.length; at += 4) {
      this.emptySums[at + 2] = Number.POSITIVE_INFINITY;
      this.emptySums[at + 3] = Number.NEGATIVE_INFINITY;
    }
  }

  /** Calls `visit` for each dispatch that the filter takes, with its head. `copyCurrent` gives its values meanwhile. */
  scan(visit: (launch: Launch, row: Float64Array) => void): Promise<void> {
    const { row, demands, run } = this.linked;
    return joinPasses(this.workload, demands, row, (launch) => {
      if (!this.filter(row[HEAD.id] as number, launch.gpu)) return;
      run();
      visit(launch, row);
    });
  }

  private ratio(row: Float64Array, place: number): number {
    return (row[this.tops[place] as number] as number) / (row[this.bottoms[place] as number] as number);
  }

  /** Writes each formula's value for the dispatch that is being visited, from `target[at]` on. NaN is no value. */
  copyCurrent(target: Float64Array, at: number): void {
    const { places, scales } = this;
    const { row } = this.linked;
    for (let formula = 0; formula < places.length; formula++) {
      const value = (scales[formula] as number) * this.ratio(row, places[formula] as number);
      target[at + formula] = Number.isFinite(value) ? value + 0 : Number.NaN;
    }
  }

  private add(row: Float64Array, sums: Float64Array): void {
    const { tops, bottoms, undivided } = this;
    // These are most of the work. Their bottoms count down for each missing value, and `summary` adds the dispatches.
    for (let place = 0; place < undivided; place++) {
      const at = place << 2;
      const value = row[tops[place] as number] as number;
      if (value >= (sums[at | 2] as number) && value <= (sums[at | 3] as number)) (sums[at] as number) += value;
      else if (Number.isNaN(value)) (sums[at | 1] as number)--;
      else {
        (sums[at] as number) += value;
        widen(sums, at, value);
      }
    }
    for (let place = undivided; place < tops.length; place++) {
      const at = place << 2;
      const top = row[tops[place] as number] as number;
      const bottom = row[bottoms[place] as number] as number;
      const value = top / bottom;
      // Only a finite number is zero away from itself.
      if (value - value !== 0) continue;
      (sums[at] as number) += top;
      (sums[at | 1] as number) += bottom;
      widen(sums, at, value);
    }
  }

  /** Folds the dispatches into their kernels. Memory grows with the kernels, and by one duration a dispatch. */
  async fold(): Promise<KernelSums[]> {
    const kernels = new Map<string, KernelSums>();
    await this.scan((launch, row) => {
      let kernel = kernels.get(launch.kernel);
      if (!kernel) {
        const start = { dispatches: 0, durations: [], firstLaunch: launch, firstLaunchDurations: [] };
        kernel = { name: launch.kernel, ...start, gpus: new Set(), sums: row.slice() };
        kernels.set(launch.kernel, kernel);
      } else {
        if (kernel.dispatches === 1) {
          const first = kernel.sums;
          kernel.sums = this.emptySums.slice();
          this.add(first, kernel.sums);
        }
        this.add(row, kernel.sums);
      }
      const ns = row[HEAD.ns] as number;
      kernel.dispatches++;
      kernel.gpus.add(launch.gpu);
      if (ns > 0) kernel.durations.push(ns);
      if (ns > 0 && launch === kernel.firstLaunch) kernel.firstLaunchDurations.push(ns);
    });
    return [...kernels.values()];
  }

  /** A formula over a kernel's dispatches. The average is a ratio of sums. Undefined if no dispatch has a value. */
  summary({ sums, dispatches }: KernelSums, formula: number): Summary | undefined {
    const place = this.places[formula] as number;
    const scale = this.scales[formula] as number;
    if (dispatches === 1) {
      const value = scale * this.ratio(sums, place) + 0;
      return Number.isFinite(value) ? { avg: value, min: value, max: value } : undefined;
    }
    const at = 4 * place;
    const a = scale * (sums[at + 2] as number) + 0;
    const b = scale * (sums[at + 3] as number) + 0;
    if (!Number.isFinite(a) || !Number.isFinite(b)) return undefined;
    const min = Math.min(a, b);
    const max = Math.max(a, b);
    const bottom = (sums[at + 1] as number) + (at < 4 * this.undivided ? dispatches : 0);
    const avg = scale * ((sums[at] as number) / bottom);
    // Rounding, or denominators of both signs, could put the ratio of sums outside the values that it sums.
    return { avg: Number.isNaN(avg) ? (min + max) / 2 : Math.min(max, Math.max(min, avg)) + 0, min, max };
  }
}
