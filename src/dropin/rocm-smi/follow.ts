import { printable } from '../../core/printable.js';
import type { Monitor } from '../../device/monitor.js';
import { print, printLines } from '../../terminal/print.js';
import type { Given } from '../argparse.js';
import { type Device, devicesOf } from '../device.js';
import { followEvents, untilQuit } from '../follow.js';
import { NA } from './log.js';
import { temperatures } from './sensors.js';
import { mainSensor } from './tables.js';

const GRAPH_EVERY_MS = 500;

/** `--showevents` and `--showtempgraph`, which go on until they are stopped. */
export async function follow(given: Given, monitor: Monitor, devices: Device[]): Promise<void> {
  const events = given.get('showevents')?.map((name) => name.replace(/[,_]/g, '').toUpperCase());
  if (events) {
    const heading = (): void =>
      printLines(["press 'q' or 'ctrl + c' and then 'Enter' to quit", 'DEVICE\tTIME\tTYPE\tDESCRIPTION']);
    await followEvents(devices, heading, ({ id }, { name, message }) => {
      const time = Math.round(monitor.host.wallTime() / 1000);
      if (events.length === 0 || events.includes(name.replaceAll('_', '')))
        print(`GPU[${id}]:\t${time}\t${name}\t${printable(message)}\n`);
    });
  } else {
    const sensor = mainSensor(devices);
    await untilQuit(GRAPH_EVERY_MS, () => {
      for (const device of devicesOf(monitor).filter(({ id }) => devices.some((each) => each.id === id))) {
        const degrees = temperatures(device)[sensor]?.[1];
        print(
          `GPU[${device.id}] Temp ${degrees?.toFixed(0) ?? NA}°C |${'#'.repeat(Math.max(0, Math.min(60, (degrees ?? 0) / 2)))}\n`,
        );
      }
    });
  }
}
