import { statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename } from 'node:path';
import { isCounterColumn, nameCounters } from './columns.js';
import type { CounterFile } from './lines.js';
import { HEAD_WIDTH, type Pass, type ReadContext } from './pass.js';
import { scanWideFile } from './wide-scanner.js';

/** A file this large is parsed on a second core, while this one joins and folds the rows. */
const WORKER_BYTES = 64 << 20;

/** A file with a row for each dispatch. It is read as it is needed, and never held whole. */
export function widePass(file: CounterFile, context: ReadContext, keeps = (_counter: string) => true): Pass {
  const { names } = file.header;
  const all = new Set(names);
  const repeats = (name: string): boolean => /_\d+$/.test(name) && all.has(name.replace(/_\d+$/, ''));
  const candidates = [...names.entries()].filter(([, name]) => isCounterColumn(name) && !repeats(name));
  const spelled = candidates.map(([, name]) => name);
  const columns = new Map<string, number>();
  for (const [index, counter] of nameCounters(basename(file.path), spelled, context).entries()) {
    if (!columns.has(counter) && keeps(counter)) columns.set(counter, candidates[index]?.[0] ?? 0);
  }
  const places = [...columns.values()];
  return {
    name: file.path,
    counters: [...columns.keys()],
    async *read(wanted) {
      const chosen = wanted.map((index) => places[index] ?? 0);
      const spare: Float64Array[] = [];
      const worthAThread = statSync(file.path).size > WORKER_BYTES && availableParallelism() > 1;
      const apart = worthAThread && (await import('./wide-thread.js')).scanInThread;
      const width = HEAD_WIDTH + wanted.length;
      for await (const { kernels, values } of (apart || scanWideFile)(file, chosen, spare, context)) {
        const launches = kernels.map((kernel, row) => context.launches.find(kernel, values, row * width));
        yield { launches, values, release: () => spare.push(values) };
      }
    },
  };
}
