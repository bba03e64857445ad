import { MachineError } from '../core/errors.js';
import { isMissing } from '../core/reading.js';
import { accessWarnings } from '../device/absence.js';
import type { RunOptions } from '../device/control/run.js';
import { type KfdEvent, listenToKfd } from '../device/kfd-events.js';
import type { Monitor } from '../device/monitor.js';
import { askToGoOn, isInteractive } from '../terminal/ask.js';
import { warn } from '../terminal/print.js';
import type { Flags, Given } from './argparse.js';
import type { Device } from './device.js';

const EVENT_POLL_MS = 100;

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

/** A script that AMD's program never questions cannot answer, so a hazard is then raised only with a person. */
export function runOptions(given: Given, originalAsks: boolean): RunOptions {
  const confirm = (hazards: string[]): boolean => !(originalAsks || isInteractive()) || askToGoOn(hazards);
  return { dryRun: given.has('dry-run'), force: given.has('force'), confirm: given.has('yes') || confirm };
}

/** A level up to 255, or a percentage. */
export const fanPercent = (word: string, level: number): number => (word.endsWith('%') ? level : (level / 255) * 100);

export function warnOfSilent(devices: readonly Device[]): void {
  for (const { id, state, isFirst } of devices) {
    if (state !== 'active' && isFirst) warn(`GPU ${id} is ${state}, so its sensors are not read`);
  }
}

/** Calls `step` so many times, or until the process is interrupted or `quit` is called. */
export async function repeat(
  everyMs: number,
  step: (round: number, quit: () => void) => unknown,
  times: number,
): Promise<void> {
  let isOver = false;
  let wake = (): void => {};
  const quit = (): void => {
    isOver = true;
    wake();
  };
  process.once('SIGINT', quit).once('SIGTERM', quit);
  for (let round = 0; round < times && !isOver; round++) {
    await step(round, quit);
    if (round + 1 >= times || isOver) break;
    await new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, everyMs);
      wake = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }
}

/** Calls `step` again and again, until "q" is typed or the process is interrupted. */
export async function untilQuit(everyMs: number, step: () => void): Promise<void> {
  const listening = (round: number, quit: () => void): void => {
    if (round === 0) process.stdin.on('data', (typed) => /^q$/m.test(String(typed).trim()) && quit());
    step();
  };
  await repeat(everyMs, listening, Number.POSITIVE_INFINITY).finally(() => process.stdin.destroy());
}

/** Shows each of the devices' events as it comes. `onListening` is called once none can be missed. */
export function followEvents(
  devices: readonly Device[],
  onListening: () => void,
  show: (device: Device, event: KfdEvent) => void,
): Promise<void> {
  const listeners = devices.map((device) => {
    const { host } = device.reader;
    const events = listenToKfd(host, device.partition);
    if (isMissing(events))
      throw new MachineError(`cannot listen to GPU ${device.id}: ${accessWarnings(host, [])[0] ?? events.reason}`);
    return { device, events };
  });
  onListening();
  return untilQuit(EVENT_POLL_MS, () => {
    for (const { device, events } of listeners) {
      const taken = events.take();
      if (isMissing(taken)) throw new MachineError(`cannot listen to GPU ${device.id}: ${taken.reason}`);
      for (const event of taken) show(device, event);
    }
  });
}
