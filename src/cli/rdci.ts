import type { Command } from 'commander';
import { rdci } from '../dropin/rdci/main.js';
import { agentPlace } from './agent-options.js';
import { standIn } from './drop-in.js';

export const define = (command: Command): void =>
  standIn(command, 'rdci', async (args) =>
    rdci(args, (await agentPlace({ tokenFile: process.env.GFXKIT_TOKEN_FILE })).token),
  );
