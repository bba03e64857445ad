import type { Command } from 'commander';
import { rocminfo } from '../dropin/rocminfo/main.js';
import { standIn } from './drop-in.js';

export const define = (command: Command): void => standIn(command, 'rocminfo', rocminfo);
