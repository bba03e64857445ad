import { MachineError } from '../core/errors.js';
import { isMissing } from '../core/reading.js';
import { accessWarnings } from '../device/absence.js';
import { type KfdEvent, listenToKfd } from '../device/kfd-events.js';
import type { Device } from './device.js';

const EVENT_POLL_MS = 100;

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
