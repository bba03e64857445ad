import type { Command } from 'commander';
import { rdci } from '../dropin/rdci/main.js';
import { agentPlace } from './agent-options.js';

export function define(command: Command): void {
  command
    .description('Stand in for rdci. `gfxkit rdci SUBSYSTEM --help` lists its arguments.')
    .helpOption(false)
    .allowUnknownOption()
    .passThroughOptions()
    .argument('[arguments...]')
    .action(async (args: string[]) => {
      process.exitCode = await rdci(args, (await agentPlace({ tokenFile: process.env.GFXKIT_TOKEN_FILE })).token);
    });
}
