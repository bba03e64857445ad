import { type Command, Option } from 'commander';
import { InputError } from '../core/errors.js';
import { suggest } from '../core/suggest.js';
import { findFramework } from '../doctor/compat/names.js';
import type { Combination } from '../doctor/compat/question.js';
import { FRAMEWORK_NAMES, type Framework } from '../doctor/tables/types.js';

export interface CombinationOptions {
  rocm?: string;
  gpu?: string;
  os?: string;
  python?: string;
  framework?: string[];
}

const SHOWN: Framework[] = ['pytorch', 'jax', 'vllm'];
const OPTIONS = (Object.keys(FRAMEWORK_NAMES) as Framework[]).map((id) => ({
  id,
  option: new Option(`--${id} [version]`, `with ${FRAMEWORK_NAMES[id]}`).hideHelp(!SHOWN.includes(id)),
}));

/** The parts of a combination that `compat` and `install-plan` share. */
export function addCombinationOptions(command: Command): Command {
  command
    .option('--rocm <version>', 'the ROCm release, such as 7.13 or latest')
    .option('-g, --gpu <name>', 'a product, chip or target: 7900xtx, "Strix Halo", gfx942')
    .option('--os <name>', 'the system: "Ubuntu 24.04", rhel-9.6, windows, "wsl 24.04"')
    .option('--python <version>', 'the Python version');
  for (const { option } of OPTIONS) command.addOption(option);
  const others = OPTIONS.flatMap(({ id }) => (SHOWN.includes(id) ? [] : id));
  return command.option('--framework <name=version...>', `these have options of their own too: ${others.join(', ')}`);
}

export function combinationOf(options: CombinationOptions): Combination {
  const frameworks: Combination['frameworks'] = {};
  for (const { id, option } of OPTIONS) {
    const value = (options as Record<string, unknown>)[option.attributeName()];
    if (value !== undefined) frameworks[id] = typeof value === 'string' ? value : '';
  }
  for (const typed of options.framework ?? []) {
    const [, name = typed, version = ''] = /^(.+?)(?:[=@]+|[ -](?=[bv]?\d))(.*)$/.exec(typed) ?? [];
    const id = findFramework(name);
    const names = Object.keys(FRAMEWORK_NAMES);
    if (!id)
      throw new InputError(
        `"${name}" is in none of AMD's framework tables`,
        suggest(name, names) ?? `They have ${names.join(', ')}.`,
      );
    frameworks[id] = version;
  }
  const { rocm, gpu, os, python } = options;
  return { rocm, gpu, os, python, ...(Object.keys(frameworks).length > 0 && { frameworks }) };
}
