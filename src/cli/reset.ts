import { type Command, Option } from 'commander';
import { InputError } from '../core/errors.js';
import { type Reset, resetGpus } from '../device/control/settings.js';
import { addExamples } from './output.js';
import { addChangeOptions, type ChangeOptions, changeGpus } from './set-shared.js';

const FLAGS: [flag: string, reset: Reset, help: string][] = [
  ['--all', 'tuning', 'the power cap, profile, clocks and fan, as far as each GPU has them'],
  ['--power-cap', 'power_cap', 'the power limit that the card ships with'],
  ['--profile', 'power_profile', 'the default power profile'],
  ['--clocks', 'clocks', 'no clock levels or limits, and the performance level auto'],
  ['--determinism', 'determinism', 'no determinism'],
  ['--fan', 'fan', 'automatic control of the fan'],
  ['--gtt', 'gtt', "the kernel's own GTT size, from the next boot"],
  ['--gpu-reset', 'gpu', 'reset the GPU itself, which ends all work on it'],
];

export function define(command: Command): void {
  command.description('Return settings to their defaults, or reset a GPU.').optionsGroup('What to reset:');
  const resets = FLAGS.map(([flag, reset, help]) => ({ option: new Option(flag, help), reset }));
  for (const { option } of resets) command.addOption(option);
  addChangeOptions(command).action((options: ChangeOptions) => {
    const what = resets
      .filter(({ option }) => command.getOptionValue(option.attributeName()))
      .map(({ reset }) => reset);
    if (what.length === 0)
      throw new InputError('nothing to reset', `Add one of ${FLAGS.map(([flag]) => flag).join(', ')}.`);
    return changeGpus(command, options, (monitor, control) => resetGpus(monitor, what, control));
  });
  addExamples(command, {
    'reset --all': 'undo all tuning',
    'reset --gpu-reset -g 3': 'reset a GPU that hangs',
  });
}
