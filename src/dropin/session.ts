import type { Monitor } from '../device/monitor.js';
import { warn } from '../terminal/print.js';
import type { Flags } from './argparse.js';
import type { Device } from './device.js';

/** Opens the machine. A drop-in calls it only once its arguments are known to be good. */
export type OpenMachine = () => Promise<Monitor>;

/** A drop-in's arguments, to its exit status. */
export type DropIn = (args: string[], open: OpenMachine) => Promise<number>;

/** Flags that AMD's programs lack, and the checks before a change call for. */
export const CHANGE_FLAGS: Flags = {
  '--dry-run': { help: 'check, and change nothing (gfxkit only)' },
  '--force': { help: 'reset or repartition although processes use the GPU (gfxkit only)' },
  '--yes': { help: 'do not ask first (gfxkit only)' },
};

export function warnOfSilent(devices: readonly Device[]): void {
  for (const { id, state, isFirst } of devices) {
    if (state !== 'active' && isFirst) warn(`GPU ${id} is ${state}, so its sensors are not read`);
  }
}
