import tab from '@bomb.sh/tab/commander';
import { Argument, type Command } from 'commander';
import { addExamples } from './output.js';

/** Answers the script's `gfxkit complete -- WORDS...`. The program must have every command loaded. */
export function complete(program: Command, words: string[]): void {
  const completions = tab(program);
  completions.commands.delete('complete');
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
