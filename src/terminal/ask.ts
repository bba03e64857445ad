import { readSync } from 'node:fs';
import { sleepSync } from '../core/clock.js';
import { errorCode } from '../core/errors.js';
import { note } from './print.js';

function readLine(): string {
  const byte = Buffer.alloc(1);
  let line = '';
  while (line.length < 100) {
    try {
      if (readSync(0, byte) === 0 || byte.toString() === '\n') break;
      line += byte.toString();
    } catch (error) {
      if (errorCode(error) !== 'EAGAIN') break;
      sleepSync(20);
    }
  }
  return line;
}

/** Whether a person can answer. The module is loaded late, since it brings Node's sockets with it. */
export const isInteractive = (): boolean => process.getBuiltinModule('node:tty').isatty(0);

export const isYes = (answer: string): boolean => /^y(es)?$/i.test(answer.trim());

/** Shows the warnings on standard error, and reads yes or no from standard input. Its end means no. */
export function askToGoOn(warnings: readonly string[]): boolean {
  note(`${warnings.map((warning) => `warning: ${warning}\n`).join('')}Go on? [y/N]`);
  return isYes(readLine());
}
