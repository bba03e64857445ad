import type { Context } from 'hono';
import type { Agent } from '../agent/agent.js';
import { PULSE_FIELDS } from '../agent/pulse.js';
import { monotonicMs } from '../core/clock.js';
import type { FieldName } from '../device/fields/catalogue.js';
import type { GpuProcess } from '../device/processes/tracker.js';
import type { GpuSample } from '../device/sampler.js';
import type { Frame } from '../device/sampler-protocol.js';
import { selectGpus } from '../device/select.js';

const MAX_STREAMS = 32;
const KEEP_ALIVE_MS = 20_000;
const PROCESSES_FOR_MS = 1000;

interface Selection {
  gpus?: string;
  fields?: FieldName[];
}

/** As `gfxkit status --json`. Where fields were chosen, each GPU's metrics have only those. */
export interface PublicFrame {
  schema: 1;
  time_ms: number;
  simulated: boolean;
  gpus: GpuSample[];
  /** In a stream of an agent that samples more than ten times a second: each sample since the frame before. */
  samples?: { time_ms: number[]; gpus: Record<string, (number | null)[]>[] };
}

const pick = <T extends object>(record: T, names: readonly FieldName[]): T =>
  Object.fromEntries(names.filter((name) => name in record).map((name) => [name, record[name as keyof T]])) as T;

export function publicFrame(
  { time_ms, simulated, gpus: all }: Frame,
  { gpus: wanted, fields }: Selection,
): PublicFrame {
  const gpus = selectGpus(all, wanted ? [wanted] : []).map((gpu) =>
    fields ? { ...gpu, metrics: pick(gpu.metrics, fields), unavailable: pick(gpu.unavailable, fields) } : gpu,
  );
  return { schema: 1, time_ms, simulated, gpus };
}

function withSamples(frame: Frame, selection: Selection): PublicFrame {
  const shown = publicFrame(frame, selection);
  const { pulses = [] } = frame;
  const gpus = shown.gpus.map(({ index }) => {
    const columns = PULSE_FIELDS.map(
      (name, at) => [name, pulses.map(({ gpus }) => gpus[index]?.values[at] ?? null)] as const,
    );
    return Object.fromEntries(columns.filter(([name]) => selection.fields?.includes(name) ?? true));
  });
  return { ...shown, samples: { time_ms: pulses.map(({ time_ms }) => time_ms), gpus } };
}

/** Server-sent events, one for each frame. A client that reads too slowly misses frames, and costs no memory. */
export function liveStreams(agent: Agent) {
  const shape = agent.config.interval < 100 ? withSamples : publicFrame;
  let open = 0;
  return (c: Context, { interval, ...selection }: Selection & { interval: number }): Response => {
    const first = publicFrame(agent.frame, selection);
    const headers = { 'content-type': 'text/event-stream', 'cache-control': 'no-store' };
    if (c.req.method === 'HEAD') return c.body(null, 200, headers);
    if (open >= MAX_STREAMS)
      return c.json({ schema: 1, error: `${MAX_STREAMS} streams are open, which is the limit` }, 429);
    const steps: (() => void)[] = [() => open--];
    const close = (): void => {
      for (const step of steps.splice(0)) step();
    };
    const start = (controller: ReadableStreamDefaultController<Uint8Array>): void => {
      let sentMs = 0;
      const send = (text: () => string): void => {
        if ((controller.desiredSize ?? 0) > 0) controller.enqueue(Buffer.from(text()));
      };
      const timer = setInterval(() => send(() => ':\n\n'), KEEP_ALIVE_MS).unref();
      const leave = agent.onFrame('stream', (frame) => {
        if (frame.monotonic_ms - sentMs < interval * 0.95) return;
        sentMs = frame.monotonic_ms;
        send(() => `data: ${JSON.stringify(shape(frame, selection))}\n\n`);
      });
      steps.push(leave, () => clearInterval(timer));
      send(() => `data: ${JSON.stringify(first)}\n\n`);
    };
    open++;
    c.req.raw.signal.addEventListener('abort', close);
    return c.body(new ReadableStream({ start, cancel: close }, { highWaterMark: 2 }), 200, headers);
  };
}

/** A command line may hold a secret, so it never leaves the agent. */
export type PublicProcess = Omit<GpuProcess, 'command'>;

/** Lists the processes on request, and at most once a second however many ask. */
export function publicProcesses(agent: Agent) {
  let latest: { atMs: number; frame: Promise<Frame> } | undefined;
  return async (): Promise<{ simulated: boolean; processes: PublicProcess[] }> => {
    if (!latest || monotonicMs() - latest.atMs > PROCESSES_FOR_MS)
      latest = { atMs: monotonicMs(), frame: agent.refresh(true) };
    const { simulated, processes = [] } = await latest.frame;
    return { simulated, processes: processes.map(({ command, ...rest }) => rest) };
  };
}
