#!/usr/bin/env node
import { CommanderError } from 'commander';
import { errorCause, errorCode, GfxkitError } from '../core/errors.js';
import { note } from '../terminal/print.js';
import { createProgram } from './program.js';

async function main(args: string[]): Promise<void> {
  const program = await createProgram((name) => args.includes(name));
  await program.parseAsync(args, { from: 'user' });
}

function exitCodeFor(error: unknown): number {
  // Commander has already printed its help or its complaint.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (error instanceof GfxkitError) {
    note(`gfxkit: ${error.message}${error.hint ? `\n${error.hint}` : ''}`);
    return error.exitCode;
  }
  if (process.env.GFXKIT_DEBUG) throw error;
  if (errorCode(error) && error instanceof Error && 'path' in error) {
    note(`gfxkit: ${error.path}: ${errorCause(error)}`);
    return 2;
  }
  note(`gfxkit: internal error: ${errorCause(error)}\nPlease report it. GFXKIT_DEBUG=1 shows where it happened.`);
  return 70;
}

main(process.argv.slice(2)).catch((error: unknown) => {
  process.exitCode = exitCodeFor(error);
});
