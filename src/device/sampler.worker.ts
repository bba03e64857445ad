// The child process behind `watch`. A hung GPU may block it for good, and its parent then starts another.
import { errorCause, GfxkitError } from '../core/errors.js';
import { isMissing } from '../core/reading.js';
import type { Host } from '../host/host.js';
import { DEFAULT_FIELDS } from './fields/catalogue.js';
import type { Gpu } from './gpu.js';
import { openHost } from './machine.js';
import { Monitor } from './monitor.js';
import { type GpuProcess, ProcessTracker, signalProcess } from './processes/tracker.js';
import { type FromSampler, type Start, type Step, type ToSampler, titleOf } from './sampler-protocol.js';

const PROBE_DEADLINE_MS = 300;
const STEADY_FOR_MS = 5000;
const PROCESSES_EVERY_MS = 900;
/** Processes are blocked only through a GPU, so they are tried again after a while. */
const PROCESSES_PAUSE_MS = 60_000;

let host: Host | undefined;

const sharedClockMs = (): number => Number(process.hrtime.bigint()) / 1e6;

function send(message: FromSampler, then?: () => void): void {
  process.send?.(message, undefined, undefined, () => then?.());
}

function announce(step: Step): void {
  process.title = titleOf(step);
}

function fail(error: unknown): void {
  const { hint, exitCode } = error instanceof GfxkitError ? error : { hint: undefined, exitCode: 3 };
  send({ type: 'failed', message: errorCause(error), hint, exitCode });
}

async function start({ options, known: earlier, suspects }: Start): Promise<void> {
  host = await openHost(options);
  const { simulated } = host;
  const { intervalMs, fields = DEFAULT_FIELDS, wake, steadyForMs = STEADY_FOR_MS } = options;
  const monitor = new Monitor(host, earlier);
  for (const step of suspects) if (typeof step === 'number') monitor.setAsideUntilItAnswers(step, fields);
  await monitor.findHung(PROBE_DEADLINE_MS);
  monitor.onRead = announce;

  const tracker = options.processes ? new ProcessTracker(host) : undefined;
  let processes: GpuProcess[] | undefined;
  let processesDueMs = suspects.includes('procs') ? sharedClockMs() + PROCESSES_PAUSE_MS : 0;
  const firstMs = sharedClockMs();
  let beat = 0;
  let told: readonly Gpu[] = [];
  const tick = (): void => {
    const gpus = monitor.sample({ fields, gpus: options.gpus, wake, steadyForMs });
    const monotonic_ms = sharedClockMs();
    const time_ms = monitor.host.wallTime();
    if (tracker && monotonic_ms >= processesDueMs) {
      announce('procs');
      processesDueMs = monotonic_ms + PROCESSES_EVERY_MS;
      processes = tracker.list(gpus).filter(({ gpu }) => gpu !== null || !options.gpus);
    }
    announce('idle');
    const known = monitor.gpus.some((gpu, at) => gpu !== told[at]) ? monitor.gpus : undefined;
    told = known ?? told;
    // The next beat waits for this frame to leave, so a parent that stops reading costs no memory here.
    send({ type: 'frame', frame: { time_ms, monotonic_ms, simulated, gpus, processes }, known }, () => {
      beat = Math.max(beat + 1, Math.floor((sharedClockMs() - firstMs) / intervalMs));
      setTimeout(tick, firstMs + beat * intervalMs - sharedClockMs());
    });
  };
  tick();
}

process.on('message', (message: ToSampler) => {
  if (message.type === 'start') return void start(message).catch(fail);
  const result = host && signalProcess(host, message.target, message.signal);
  send({ type: 'signalled', failure: isMissing(result) ? result.reason : undefined });
});
process.on('uncaughtException', fail);
// An orderly exit would wait for any thread that a hung GPU has blocked.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
// Ctrl-C reaches the whole process group, and it is the parent that decides what follows.
process.on('SIGINT', () => {});
