import { renameSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError } from '../../core/errors.js';
import type { Interval } from '../analyze/search.js';
import { assemble } from '../assemble.js';
import { exportTrace, formatOfPath } from '../export.js';
import { loadParts } from '../load.js';
import { Kind, nameOf, type Trace } from '../model.js';
import type { Part } from '../part.js';
import { keepProcesses, selectTrace, withoutTimes } from '../select.js';
import type { RecordConfig } from './config.js';
import { createRecording } from './output-name.js';

export interface Gathered {
  /** The journal's file. */
  path: string;
  rocm: Part[];
  /** After `origin`. */
  pauses: Interval[];
  origin: bigint;
  config: RecordConfig;
  /** Whether the ranks below a launcher each get a file. */
  split: boolean;
}

/** rocprofv3 and the journal describe the same processes, and know them by pid. */
function joinProcesses(parts: Part[]): void {
  for (const { owner } of parts.flatMap(({ places, series }) => [...places, ...series])) {
    if (owner.pid !== undefined) owner.key = String(owner.pid);
  }
}

/** From each `roctxProfilerPause` to the next `roctxProfilerResume`. rocprofv3 obeys them, and the rest must too. */
function roctxPauses(trace: Trace): Interval[] {
  const { events } = trace;
  const isSwitch = trace.strings.map((name) => /^roctxProfiler(Pause|Resume)$/.test(name));
  const switches: number[] = [];
  for (let event = 0; event < events.length; event++) if (isSwitch[events.name(event)]) switches.push(event);
  const pauses: Interval[] = [];
  let since: number | undefined;
  for (const event of switches.sort((a, b) => events.start(a) - events.start(b))) {
    if (nameOf(trace, event).endsWith('Pause')) since ??= events.end(event);
    else if (since !== undefined) {
      pauses.push([since, events.start(event)]);
      since = undefined;
    }
  }
  const last = events.columns.start.reduce((latest, start) => Math.max(latest, start), 0);
  return since === undefined ? pauses : [...pauses, [since, Math.max(since, last) + 1]];
}

/** Replaces a file that this recording made. */
async function rewrite(trace: Trace, path: string): Promise<void> {
  const staged = join(dirname(path), `.gfxkit-${process.pid}-${basename(path)}`);
  try {
    await exportTrace(trace, staged, { format: formatOfPath(path) ?? 'chrome' });
    renameSync(staged, path);
  } finally {
    rmSync(staged, { force: true });
  }
}

/** Puts ROCm's events into the recording, and takes out what was paused or not selected. */
export async function finishRecording({ path, rocm, pauses, origin, config, split }: Gathered) {
  const parts = [...(await loadParts([path])), ...rocm];
  joinProcesses(parts);
  let trace = assemble(parts);
  const shift = Number(origin - trace.origin);
  const paused = [
    ...pauses.map(([start, end]): Interval => [Math.max(0, start + shift), end + shift]),
    ...roctxPauses(trace),
  ];
  if (paused.length > 0) trace = withoutTimes(trace, paused);
  try {
    if (config.selected_regions.length > 0) trace = selectTrace(trace, { regions: config.selected_regions });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    trace.warnings.push(`${error.message}, so the whole run is kept`);
  }
  const isWanted = (rank: number | null) => rank === null || config.ranks.length === 0 || config.ranks.includes(rank);
  const whole = keepProcesses(trace, ({ rank }) => isWanted(rank));
  const paths = [path];
  for (const rank of split
    ? new Set(whole.processes.flatMap((each) => (isWanted(each.rank) ? (each.rank ?? []) : [])))
    : []) {
    const file = createRecording(join(dirname(path), `rank-${rank}.json`));
    file.sink.close();
    await rewrite(
      keepProcesses(whole, (each) => each.rank === rank),
      file.path,
    );
    paths.push(file.path);
  }
  await rewrite(split ? keepProcesses(whole, ({ rank }) => rank === null) : whole, path);
  const count = (kind: Kind) => whole.events.columns.kind.reduce((total, each) => total + Number(each === kind), 0);
  const readings = whole.counters.reduce((total, { times }) => total + times.length, 0);
  return {
    paths,
    warnings: trace.warnings,
    counts: { samples: count(Kind.sample), kernels: count(Kind.kernel), readings },
  };
}
