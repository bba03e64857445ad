import type { Command } from 'commander';
import { explainNoGpu } from '../device/absence.js';
import { discoverGpus } from '../device/discover.js';
import { openHost } from '../device/machine.js';
import { note, printLines } from '../terminal/print.js';
import { isTerminal } from '../terminal/style.js';
import { openGpus } from './machine.js';
import { machineOptions } from './machine-options.js';
import { printStatus } from './status.js';
import { runTop } from './top.js';

/** The only command that turns to the simulator by itself. */
export function define(command: Command): void {
  command.action(async () => {
    const host = await openHost(machineOptions(command));
    const notice = discoverGpus(host).length > 0 ? undefined : 'No AMD GPU found, so this is a simulated node.';
    if (notice) {
      note(`gfxkit: ${explainNoGpu(host).message}`);
      command.setOptionValue('simulate', true);
    }
    if (isTerminal && process.stdin.isTTY) return runTop(command, { notice });
    if (notice) printLines([notice]);
    await printStatus(await openGpus(command), {});
  });
}
