import { fstatSync } from 'node:fs';
import picocolors from 'picocolors';

// Touching process.stdout loads the stream and socket modules, which a pipe or a file can do without.
const output = fstatSync(1);
const DEV_NULL = 0x103;
export const isTerminal: boolean =
  output.isCharacterDevice() && output.rdev !== DEV_NULL && process.stdout.isTTY === true;

const { NO_COLOR, FORCE_COLOR, TERM, COLUMNS } = process.env;
const forced = FORCE_COLOR !== undefined && FORCE_COLOR !== '0';

export const style = picocolors.createColors(!NO_COLOR && (forced || (isTerminal && TERM !== 'dumb')));

/** The width to fit output into. A pipe has no limit unless `COLUMNS` gives one. */
export function terminalWidth(): number {
  return (isTerminal && process.stdout.columns) || Number(COLUMNS) || Number.POSITIVE_INFINITY;
}
