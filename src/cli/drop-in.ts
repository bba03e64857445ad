import type { Command } from 'commander';
import { openHost } from '../device/machine.js';
import { Monitor } from '../device/monitor.js';
import type { DropIn } from '../dropin/session.js';
import { noteIfSimulated, setHungAside } from './machine.js';
import { machineOptions } from './machine-options.js';

/** Hands all of a command's arguments to a drop-in, which has its original's flags, help and exit codes. */
export function standIn(command: Command, name: string, dropIn: DropIn): void {
  const open = async (): Promise<Monitor> => {
    const monitor = new Monitor(await openHost(machineOptions(command)));
    await setHungAside(monitor);
    noteIfSimulated(monitor.host);
    return monitor;
  };
  command
    .description(`Stand in for ${name}. \`gfxkit ${name} --help\` lists its arguments.`)
    .helpOption(false)
    .allowUnknownOption()
    .passThroughOptions()
    .argument('[arguments...]')
    .action(async (args: string[]) => {
      process.exitCode = await dropIn(args, open);
    });
}
