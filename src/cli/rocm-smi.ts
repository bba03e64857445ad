import type { Command } from 'commander';
import { rocmSmi } from '../dropin/rocm-smi/main.js';
import { standIn } from './drop-in.js';

export const define = (command: Command): void => standIn(command, 'rocm-smi', rocmSmi);
