import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';

/** Whether a test's need is met. If not, it says so, or fails where GFXKIT_NO_SKIPS is set, as in CI. */
function available(met, what) {
  if (met) return true;
  if (process.env.GFXKIT_NO_SKIPS) throw new Error(`This test needs ${what}`);
  process.stderr.write(`SKIPPED: tests that need ${what}\n`);
  return false;
}

/** Use as `describe.skipIf(!hasCorpus())`. */
export function hasCorpus() {
  const folder = process.env.GFXKIT_CORPUS;
  return available(folder && existsSync(folder), 'the corpus (set GFXKIT_CORPUS to its folder)');
}

export const corpusPath = (...parts) => resolve(process.env.GFXKIT_CORPUS ?? 'corpus', ...parts);

/** Use as `describe.skipIf(!hasProgram('tmux'))`. */
export function hasProgram(name) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return available(
    folders.some((folder) => existsSync(join(folder, name))),
    `the program ${name}`,
  );
}

/** Use as `describe.skipIf(!hasFile('/usr/include/hip/hip_runtime.h'))`. */
export const hasFile = (path) => available(existsSync(path), `the file ${path}`);

/** Use as `test.skipIf(!isRoot())`, for a test that gives files to other users. */
export const isRoot = () => available(process.getuid?.() === 0, 'root');
