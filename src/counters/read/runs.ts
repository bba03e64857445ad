import { basename } from 'node:path';
import { nameCounters } from './columns.js';
import { listSome } from './missing-passes.js';
import { HEAD_WIDTH, type Pass, type ReadContext } from './pass.js';
import { CounterNames, Run } from './run.js';

/** The runs in one file. A merged file holds one after another, and each numbers its dispatches anew. */
export class RunFile {
  readonly names: CounterNames;
  readonly runs: Run[] = [];
  private readonly open = new Map<string, Run>();

  constructor(
    readonly path: string,
    private readonly context: ReadContext,
  ) {
    this.names = new CounterNames(path);
  }

  /** The run to add this dispatch's counters to. */
  select(process: string, kernel: string, head: Float64Array, start: number): Run {
    const launch = this.context.launches.find(kernel, head, 0);
    const current = this.open.get(process);
    if (current?.select(launch, head, start)) return current;
    current?.close();
    const run = new Run();
    this.open.set(process, run);
    this.runs.push(run);
    run.select(launch, head, start);
    return run;
  }

  close(): this {
    for (const run of this.open.values()) run.close();
    return this;
  }
}

interface Member {
  path: string;
  run: Run;
  /** The canonical name of each of its file's counters that the run has. */
  counters: Map<number, string>;
}

/** Runs with the same counters are the processes of one pass. */
export function passesOfRuns(files: readonly RunFile[], context: ReadContext): Pass[] {
  const groups = new Map<string, { name: string; counters: string[]; members: Member[] }>();
  for (const { path, names, runs } of files) {
    for (const run of runs) {
      const ids = [...names.spelled.keys()].filter((id) => run.has[id]);
      const spelled = ids.map((id) => names.spelled[id] ?? '');
      const named = nameCounters(basename(path), spelled, context);
      const counters = [...new Set(named)];
      const key = counters.toSorted().join();
      const group = groups.get(key) ?? { name: path, counters, members: [] };
      groups.set(key, group);
      group.members.push({ path, run, counters: new Map(ids.map((id, index) => [id, named[index] ?? ''])) });
    }
  }
  const pooled = [...groups.values()].find(({ name, members }) => members.some(({ path }) => path !== name));
  if (pooled) {
    const paths = listSome([...new Set(pooled.members.map(({ path }) => path))], 2);
    context.warn(`${paths} have the same counters, and count as processes of one run: to compare runs, use --baseline`);
  }
  return [...groups.values()].map(({ name, counters, members }) => ({
    name,
    counters,
    *read(wanted) {
      const places = new Map(wanted.map((index, place) => [counters[index], HEAD_WIDTH + place]));
      for (const member of members) {
        const slots = new Int32Array(member.run.has.length).fill(-1);
        for (const [id, counter] of member.counters) slots[id] = places.get(counter) ?? -1;
        yield* member.run.batches(slots, HEAD_WIDTH + wanted.length);
      }
    },
  }));
}
