import { writeSync } from 'node:fs';
import { sleepSync } from '../core/clock.js';
import { errorCause, errorCode, MachineError } from '../core/errors.js';
import { printable } from '../core/printable.js';

function writeAll(descriptor: number, text: string | Uint8Array): void {
  const bytes = typeof text === 'string' ? Buffer.from(text) : text;
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      // The reader has what it wanted, as `head` does.
      if (errorCode(error) === 'EPIPE') process.exit();
      if (errorCode(error) !== 'EAGAIN') throw new MachineError(`cannot write the output: ${errorCause(error)}`);
      sleepSync(1);
    }
  }
}

/** Writes a result to standard output. It is synchronous, so nothing is lost at exit or piles up in memory. */
export const print = (text: string | Uint8Array): void => writeAll(1, text);

export const printLines = (lines: readonly string[]): void => print(lines.map((line) => `${line}\n`).join(''));

/** Writes progress, a warning or an error to standard error, with users' text in it made printable. */
export const note = (text: string): void => writeAll(2, `${text.split('\n').map(printable).join('\n')}\n`);

export const warn = (text: string): void => note(`warning: ${text}`);
