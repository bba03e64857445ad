import type { Command } from 'commander';

export interface CommandEntry {
  summary: string;
  /** The command's file, which adds its options and action. Only the one that runs is loaded. */
  load(): Promise<{ define(command: Command): void }>;
  hidden?: boolean;
}

/** Every command, under its heading in the help. */
export const COMMANDS: Record<string, Record<string, CommandEntry>> = {
  'See the GPUs:': {},

  'Explain hardware counters:': {},

  'Explain timelines:': {},

  'Measure, test and port:': {
    hipify: { summary: 'translate CUDA source to HIP', load: () => import('./hipify.js') },
    'hipify-perl': { summary: 'stand in for hipify-perl', load: () => import('./hipify-perl.js'), hidden: true },
  },

  'Set up:': {
    compat: { summary: "check a combination against AMD's support tables", load: () => import('./compat.js') },
    inspect: { summary: 'show which GPUs a library, wheel or folder has code for', load: () => import('./inspect.js') },
    completion: { summary: 'print a script for shell completion', load: () => import('./completion.js') },
  },
};
