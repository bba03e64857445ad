import { gfxkit } from '../support/cli.js';
import { scratch } from '../support/scratch.js';

/** Runs command lines, such as "amd-smi list", on the machine that `options` name. */
export function on(...options) {
  const run = (line, spawn) => gfxkit([...options, ...line.split(' ')], spawn);
  const json = (line) => {
    const { status, stdout, stderr } = run(`${line} --json`);
    if (status !== 0) throw new Error(`${line} exited with ${status}: ${stderr}`);
    return JSON.parse(stdout);
  };
  return { options, run, json };
}

/** A simulated machine that keeps its settings and faults. */
export const simulatedMachine = (model = 'mi300x') =>
  on(`--simulate=${model}`, `--simulate-state=${scratch()}/state.json`);

export const quantity = (value, unit) => ({ value, unit });
