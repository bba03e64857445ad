import type { Option } from '@bomb.sh/tab';
import tab from '@bomb.sh/tab/commander';
import { Argument, type Command } from 'commander';
import { FIELDS } from '../device/fields/catalogue.js';
import { MODELS } from '../simulator/models.js';
import { IDENTITY_FIELDS } from '../terminal/device/query.js';
import { addExamples } from './output.js';

/** Answers the script's `gfxkit complete -- WORDS...`. The program must have every command loaded. */
export function complete(program: Command, words: string[]): void {
  const completions = tab(program);
  completions.commands.delete('complete');
  // A list of fields is one word, so each offer repeats the part before the last comma.
  const listed = /^(?:--fields=)?(.*,)/.exec(words.at(-1) ?? '')?.[1] ?? '';
  const fields = Object.keys({ ...IDENTITY_FIELDS, ...FIELDS }).map((name) => listed + name);
  const offer = (option: Option | undefined, all: string[]): void => {
    if (!option) return;
    option.handler = (add) => {
      for (const value of all) add(value, '');
    };
  };
  offer(completions.commands.get('query')?.options.get('fields'), fields);
  offer(completions.options.get('simulate'), Object.keys(MODELS));
  completions.parse(words);
}

export function define(command: Command): void {
  command
    .description('Print a script for shell completion.')
    .addArgument(new Argument('<shell>').choices(['bash', 'zsh', 'fish', 'powershell']))
    .action((shell: string) => tab(command).setup('gfxkit', 'gfxkit', shell));
  addExamples(command, {
    'completion bash >> ~/.bashrc': 'bash, with the bash-completion package',
    'completion fish > ~/.config/fish/completions/gfxkit.fish': 'fish',
  });
}
