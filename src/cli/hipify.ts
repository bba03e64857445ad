import type { Command } from 'commander';
import { addHipifyOptions } from './hipify-flags.js';
import { runHipify } from './hipify-run.js';
import { addExamples } from './output.js';

export function define(command: Command): void {
  addHipifyOptions(command)
    .description("Translate CUDA source to HIP, and list what needs a person. hipify-perl's flags work too.")
    .action(runHipify);
  addExamples(command, {
    'hipify src --report': 'How much of this project will run on AMD?',
    'hipify kernel.cu': 'Print one translation',
    'hipify src --diff': 'See every change',
    'hipify src --out src-hip': 'Write a translated copy of the tree',
  });
}
