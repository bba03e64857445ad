import type { Command } from 'commander';

export function define(command: Command): void {
  command.description('Print a script for shell completion.');
}
