import type { Command } from 'commander';
import { printable } from '../core/printable.js';
import { type Outcome, succeeded } from '../device/control/run.js';
import type { ControlOptions } from '../device/control/settings.js';
import type { Monitor } from '../device/monitor.js';
import { selectGpus } from '../device/select.js';
import { askToGoOn, isInteractive } from '../terminal/ask.js';
import { SIMULATED_LABEL } from '../terminal/device/status.js';
import { note, printLines } from '../terminal/print.js';
import { gpuOption, openGpus } from './machine.js';
import { addFormatOptions, type FormatOptions, formatOf, printJson } from './output.js';

export interface ChangeOptions extends FormatOptions {
  gpu?: string[];
  dryRun?: boolean;
  yes?: boolean;
  force?: boolean;
}

type Status = Outcome['status'];

const EXIT_CODES: Partial<Record<Status, number>> = {
  invalid: 2,
  unconfirmed: 2,
  unsupported: 3,
  read_only: 3,
  no_privilege: 3,
  busy: 1,
  rejected: 1,
  not_applied: 1,
};

function hintFor({ status, processes }: Outcome): string[] {
  if (status === 'unconfirmed') return ['Add --yes to go on.'];
  if (status === 'no_privilege') return ['Run it with sudo.'];
  return status === 'busy' && processes.length > 0 ? ['End these processes, or add --force.'] : [];
}

export function addChangeOptions(command: Command): Command {
  command
    .optionsGroup('Options:')
    .addOption(gpuOption())
    .option('-n, --dry-run', 'check, and print the writes without making them')
    .option('-y, --yes', 'do not ask before what can interrupt work or harm the card')
    .option('--force', 'reset or repartition although processes use the GPU');
  return addFormatOptions(command, ['text', 'json']);
}

function report(outcomes: readonly Outcome[], showSteps: boolean): void {
  for (const outcome of outcomes) {
    const { target, message, steps, hazard, status } = outcome;
    const details = steps.map(({ verb, path, text }) =>
      verb === 'write' || verb === 'replace' ? `  write "${text}" to ${path}` : `  ${verb} ${path}`,
    );
    if (hazard && status === 'planned') details.push(`  It will ask first: ${hazard}.`);
    if (succeeded(outcome)) printLines([`${target}: ${message}`, ...(showSteps ? details : [])].map(printable));
    else note([`${target}: ${printable(message)}`, ...(showSteps ? details : [])].join('\n'));
  }
  for (const hint of new Set(outcomes.flatMap(hintFor))) note(hint);
}

/** Makes a change to the chosen GPUs, reports each outcome, and sets the exit status by the first that failed. */
export async function changeGpus(
  command: Command,
  options: ChangeOptions,
  change: (monitor: Monitor, options: ControlOptions) => Outcome[],
): Promise<void> {
  const monitor = await openGpus(command);
  const { simulated } = monitor.host;
  const { dryRun = false, force, yes } = options;
  const gpus = selectGpus(monitor.gpus, options.gpu).map(({ index }) => index);
  const outcomes = change(monitor, { gpus, dryRun, force, confirm: yes ?? (isInteractive() && askToGoOn) });
  if (formatOf(options) === 'json') printJson({ simulated, dry_run: dryRun, outcomes });
  else {
    if (simulated) printLines([SIMULATED_LABEL]);
    report(outcomes, dryRun);
  }
  if (outcomes.length === 0) note('These GPUs have none of those settings.');
  process.exitCode = outcomes.length === 0 ? 3 : outcomes.map(({ status }) => EXIT_CODES[status]).find(Boolean);
}
