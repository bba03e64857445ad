import { quantileOfSorted, sum } from '../../core/statistics.js';
import type { Workload } from '../read/workload.js';
import { type DispatchFilter, Measurement } from './measure.js';
import type { Resolved } from './resolve.js';

/** 240 MB of values. A workload with more is read again for the next formulas. */
const VALUES_A_SCAN = 30e6;

/** For each kernel, for each formula, the quantiles (0 to 1) of its dispatches' values. */
export async function quantilesOf(
  workload: Workload,
  formulas: readonly Resolved[],
  filter: DispatchFilter,
  kernels: readonly { name: string; dispatches: number }[],
  fractions: readonly number[],
): Promise<Map<string, (number | null)[][]>> {
  const results = new Map(kernels.map(({ name }) => [name, [] as (number | null)[][]]));
  const size = Math.min(formulas.length, Math.ceil(VALUES_A_SCAN / sum(kernels.map(({ dispatches }) => dispatches))));
  const stores = new Map(
    kernels.map(({ name, dispatches }) => [name, { filled: 0, values: new Float64Array(dispatches * size) }]),
  );
  for (let first = 0; first < formulas.length; first += size) {
    const part = formulas.slice(first, first + size);
    const measurement = new Measurement(workload, part, filter);
    await measurement.scan(({ kernel }) => {
      const store = stores.get(kernel);
      if (store) measurement.copyCurrent(store.values, size * store.filled++);
    });
    for (const [name, store] of stores) {
      const { filled, values } = store;
      const column = new Float64Array(filled);
      for (let index = 0; index < part.length; index++) {
        let length = 0;
        for (let at = index; at < filled * size; at += size) {
          if (!Number.isNaN(values[at])) column[length++] = values[at] as number;
        }
        const sorted = column.subarray(0, length).sort();
        results.get(name)?.push(fractions.map((fraction) => quantileOfSorted(sorted, fraction)));
      }
      store.filled = 0;
    }
  }
  return results;
}
