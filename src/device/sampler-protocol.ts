import type { FieldName } from './fields/catalogue.js';
import type { Gpu } from './gpu.js';
import type { MachineOptions } from './machine.js';
import type { SampleOptions } from './monitor.js';
import type { GpuProcess, SignalTarget } from './processes/tracker.js';
import type { GpuSample } from './sampler.js';

export interface WatchOptions<Name extends FieldName = FieldName>
  extends MachineOptions,
    Pick<SampleOptions<Name>, 'fields' | 'gpus' | 'wake' | 'steadyForMs'> {
  intervalMs: number;
  /** List the processes too, at most once a second. */
  processes?: boolean;
}

/** All GPUs at one moment. */
export interface Frame<Name extends FieldName = FieldName> {
  /** Milliseconds since 1970. */
  time_ms: number;
  /** Milliseconds on a clock that never steps, and that all of a machine's processes share. */
  monotonic_ms: number;
  simulated: boolean;
  gpus: GpuSample<Name>[];
  processes?: GpuProcess[];
}

export interface Start {
  type: 'start';
  options: WatchOptions;
  known: readonly Gpu[];
  /** What blocked an earlier sampler: GPUs by index, or the list of processes. */
  suspects: readonly Step[];
}

export type ToSampler = Start | { type: 'signal'; target: SignalTarget; signal: NodeJS.Signals };

export type FromSampler =
  /** `known` comes when the GPUs have changed, so that the next sampler numbers them alike. */
  | { type: 'frame'; frame: Frame; known: Gpu[] | undefined }
  | { type: 'signalled'; failure: string | undefined }
  | { type: 'failed'; message: string; hint: string | undefined; exitCode: number };

export type Step = number | 'procs' | 'idle';

/** The sampler keeps its present step in its process name, which can be read while it is blocked. */
export const titleOf = (step: Step): string => `gfxkit ${step}`;

export function stepIn(title: string): Step {
  const step = title.split(' ')[1] ?? '';
  return /^\d+$/.test(step) ? Number(step) : step === 'procs' ? step : 'idle';
}
