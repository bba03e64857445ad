import type { Content, Refusal, Tree } from '../host/tree-host.js';
import type { SimulatedGpu } from './gpu.js';

export type Sensor = () => number | Content;

/** What the files of one simulated GPU are built with. */
export interface Driver {
  tree: Tree;
  gpu: SimulatedGpu;
  /** The GPU's PCI folder. */
  path: string;
  /** Adds files whose reads reach the firmware, and so wake, wait or fail with the GPU. */
  sensors(folder: string, files: Record<string, Sensor>): void;
  /** Stores a setting, or with undefined restores its default. */
  set(name: string, value: string | undefined): undefined;
  /** Resets the GPU, which ends its processes and a hang. */
  recover(): void;
}

export const INVALID: Refusal = { error: 'EINVAL' };
export const BUSY: Refusal = { error: 'EBUSY' };
