import { type Command, Option } from 'commander';
import { print } from '../terminal/print.js';

export type Format = 'text' | 'json' | 'csv';

export interface FormatOptions {
  json?: boolean;
  format?: Format;
}

/** Adds `--json`, and `--format` with CSV where the result is a table. */
export function addFormatOptions(command: Command, formats: Format[] = ['text', 'json', 'csv']): Command {
  return command
    .addOption(new Option('--json', 'print JSON').conflicts('format'))
    .addOption(new Option('--format <format>', 'the output format').choices(formats));
}

export const formatOf = (options: FormatOptions): Format => (options.json ? 'json' : (options.format ?? 'text'));

/** Prints a report under the schema number that every JSON result carries. An indent of 0 gives one line. */
export function printJson(report: object, indent = 2): void {
  print(`${JSON.stringify({ schema: 1, ...report }, null, indent)}\n`);
}

/** Ends a command's help with examples, each a command line (without "gfxkit") and what it does. */
export function addExamples(command: Command, examples: Record<string, string>): Command {
  const lines = Object.entries(examples).map(([line, purpose]) => `  # ${purpose}\n  gfxkit ${line}`.trimEnd());
  return command.addHelpText('after', `\nExamples:\n${lines.join('\n')}`);
}
