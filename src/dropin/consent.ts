import type { RunOptions } from '../device/control/run.js';
import { askToGoOn, isInteractive } from '../terminal/ask.js';
import type { Given } from './argparse.js';

/** A script that AMD's program never questions cannot answer, so a hazard is then raised only with a person. */
export function runOptions(given: Given, originalAsks: boolean): RunOptions {
  const confirm = (hazards: string[]): boolean => !(originalAsks || isInteractive()) || askToGoOn(hazards);
  return { dryRun: given.has('dry-run'), force: given.has('force'), confirm: given.has('yes') || confirm };
}
