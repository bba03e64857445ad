import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { errorCause, InputError } from '../core/errors.js';

const MAX_SMALL_BYTES = 16 << 20;

/** Runs a file operation, and turns its failure into an error that names the file. */
function naming<T>(path: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    throw new InputError(`${path}: ${errorCause(error)}`);
  }
}

/** What is at a path. A device, a pipe and an empty file hold nothing that could be lost. */
export function whatIsAt(path: string): 'folder' | 'data' | 'nothing' {
  const facts = naming(path, () => statSync(path, { throwIfNoEntry: false }));
  return facts?.isDirectory() ? 'folder' : facts?.isFile() && facts.size > 0 ? 'data' : 'nothing';
}

export const readSmallFile = (path: string): Buffer =>
  naming(path, () => {
    const facts = statSync(path);
    if (!facts.isFile() || facts.size > MAX_SMALL_BYTES)
      throw new Error(`not a file of at most ${MAX_SMALL_BYTES >> 20} MiB`);
    return readFileSync(path);
  });

export const writeNewFile = (path: string, data: string | Uint8Array): void =>
  naming(path, () => writeFileSync(path, data, { flag: 'wx' }));

export const emptyFile = (path: string): void => naming(path, () => writeFileSync(path, ''));

export const appendToFile = (path: string, text: string): void => naming(path, () => appendFileSync(path, text));

export const removeFile = (path: string): void => naming(path, () => rmSync(path, { force: true }));

/** The names in a folder, which is made if it is not there. */
export const openFolder = (path: string): string[] =>
  naming(path, () => {
    mkdirSync(path, { recursive: true });
    return readdirSync(path);
  });
