import { monotonicMs } from '../../core/clock.js';
import { InputError, MachineError } from '../../core/errors.js';
import type { Frame } from '../../device/sampler-protocol.js';
import { parseOrExplain } from '../config-values.js';
import type { Faults } from '../faults.js';
import { advanceJob, beginJob, resumeJob } from './meter.js';
import { JOB_REQUEST, type JobRequest, type JobState } from './state.js';
import type { JobFilter, JobQuery, JobStore } from './store.js';
import { findTargets } from './targets.js';

const CHECKPOINT_MS = 5000;
const MAX_RUNNING = 1024;
/** An ended job stays in the metrics for this long, unless this many have ended since. */
const LINGER_MS = 300_000;
const MAX_LINGERING = 64;

export class NoSuchJob extends InputError {
  constructor(id: string) {
    super(`there is no job "${id}"`, '`gfxkit job list` shows the jobs.');
  }
}

export class JobIsRunning extends InputError {
  constructor(id: string) {
    super(`job "${id}" is running already`);
  }
}

interface Surroundings {
  intervalMs: number;
  hostname: string;
  faults: Faults;
  latest(): Frame;
  refresh(): Promise<Frame>;
}

/** The agent's jobs. A start or a stop is on the disk before it is acknowledged. */
export class Jobs {
  readonly running: Map<string, JobState>;
  private readonly lingering = new Map<string, { job: JobState; untilMs: number }>();
  private checkpointMs = 0;

  constructor(
    readonly store: JobStore,
    private readonly agent: Surroundings,
  ) {
    this.running = new Map(store.running().map((job) => [job.id, resumeJob(job)]));
  }

  take(frame: Frame): void {
    if (this.running.size === 0) return;
    const measured = [...this.running.values()].filter(({ endedMs }) => endedMs === null);
    const holders = new Map<string, string[]>();
    for (const { id, gpus } of measured) {
      for (const { bdf } of gpus) holders.get(bdf)?.push(id) ?? holders.set(bdf, [id]);
    }
    for (const job of measured) {
      advanceJob(
        job,
        frame,
        this.agent.intervalMs,
        (bdf) =>
          holders
            .get(bdf)
            ?.slice(0, 64)
            .filter((id) => id !== job.id) ?? [],
      );
    }
    if (monotonicMs() - this.checkpointMs >= CHECKPOINT_MS) this.checkpoint();
  }

  checkpoint(): void {
    this.checkpointMs = monotonicMs();
    if (this.running.size > 0) this.agent.faults.attempt('jobs', () => this.save([...this.running.values()]));
  }

  /** A job whose end the disk has refused stays among the running ones, unmeasured, until this succeeds. */
  private save(jobs: readonly JobState[]): void {
    const ended = jobs.filter(({ endedMs }) => endedMs !== null);
    this.store.update(jobs, ended.length > 0);
    for (const job of ended) {
      this.running.delete(job.id);
      this.lingering.set(job.id, { job, untilMs: monotonicMs() + LINGER_MS });
    }
    for (const oldest of [...this.lingering.keys()].slice(0, -MAX_LINGERING)) this.lingering.delete(oldest);
  }

  async start(request: JobRequest): Promise<JobState> {
    const { id, labels, ...wanted } = parseOrExplain(JOB_REQUEST, request);
    await this.agent.refresh();
    if (this.running.has(id)) throw new JobIsRunning(id);
    if (this.running.size >= MAX_RUNNING) throw new MachineError(`${MAX_RUNNING} jobs are running, which is the limit`);
    const frame = this.agent.latest();
    const job = beginJob({ id, labels, hostname: this.agent.hostname }, findTargets(frame.gpus, wanted), frame);
    this.store.add(job);
    this.running.set(id, job);
    this.lingering.delete(id);
    return job;
  }

  /** Stopping a job that has ended changes nothing, so an epilog may run twice. */
  async stop(id: string): Promise<JobState> {
    if (this.running.has(id)) await this.agent.refresh();
    const job = this.running.get(id);
    if (!job) return this.find(id);
    job.endedMs ??= Math.max(job.startedMs, job.last.timeMs);
    this.save([job]);
    return job;
  }

  private upToDate = (stored: JobState): JobState => (stored.endedMs === null && this.running.get(stored.id)) || stored;

  find(id: string, startedMs?: number): JobState {
    const job = this.store.find(id, startedMs);
    if (!job) throw new NoSuchJob(id);
    return this.upToDate(job);
  }

  list(query: JobQuery): JobState[] {
    return this.store.list(query).map(this.upToDate);
  }

  remove(filter: JobFilter): void {
    this.store.remove(filter);
    for (const id of this.lingering.keys()) if (!this.store.find(id)) this.lingering.delete(id);
  }

  /** The running jobs, and those that ended a moment ago. */
  recent(): JobState[] {
    for (const [id, { untilMs }] of this.lingering) if (untilMs < monotonicMs()) this.lingering.delete(id);
    return [...this.running.values(), ...[...this.lingering.values()].map(({ job }) => job)];
  }
}
