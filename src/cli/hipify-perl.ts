import type { Command } from 'commander';
import { addHipifyOptions } from './hipify-flags.js';
import { type HipifyOptions, runHipify } from './hipify-run.js';

export function define(command: Command): void {
  addHipifyOptions(command)
    .description(
      'Stand in for hipify-perl: `gfxkit hipify`, renaming in comments and strings too. It takes -o, -inplace, ' +
        '-examine, -no-output, -print-stats, -quiet-warnings, -exclude-dirs, -exclude-files and -whitelist.',
    )
    .action((paths: string[], options: HipifyOptions) => runHipify(paths, { ...options, asPerl: true }));
}
