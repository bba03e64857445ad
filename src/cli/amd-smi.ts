import type { Command } from 'commander';
import { amdSmi } from '../dropin/amd-smi/main.js';
import { standIn } from './drop-in.js';

export const define = (command: Command): void => standIn(command, 'amd-smi', amdSmi);
