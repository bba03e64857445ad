import { closeSync, constants, fstatSync, openSync, readdirSync, readSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { errorCause, InputError } from '../core/errors.js';
import type { CodeObject } from './bundle.js';
import { Bytes } from './bytes.js';
import { type KpackReference, kpackCodeObjects } from './kpack.js';

const MIN_READ_BYTES = 1024;

export function openBytes(path: string): { bytes: Bytes; close(): void } {
  // Without O_NONBLOCK, opening a named pipe waits for a writer.
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const stats = fstatSync(descriptor);
  let block = Buffer.alloc(0);
  let blockAt = 0;
  const bytes = new Bytes(stats.isFile() ? stats.size : 0, (offset, length) => {
    // Headers are read in many small pieces that lie close together.
    if (offset < blockAt || offset + length > blockAt + block.length) {
      const buffer = Buffer.allocUnsafe(Math.max(length, MIN_READ_BYTES));
      block = buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, offset));
      blockAt = offset;
    }
    return block.subarray(offset - blockAt, offset - blockAt + length);
  });
  return { bytes, close: () => closeSync(descriptor) };
}

/** Libraries, code objects, archives, and programs, which have no extension. */
export const mayHoldCode = (name: string): boolean =>
  /\.(so(\.[\w-]+)*|hsaco|co|kpack|hipfb|a|o|out|bin|elf|dll|pyd|exe)$|^[^.]+$/i.test(basename(name));

/** Each file under a folder once, however many links lead to it. Links to folders are not followed. */
export function filesUnder(folder: string, warn: (warning: string) => void): string[] {
  const found = new Map<string, string>();
  const visit = (path: string): void => {
    try {
      for (const entry of readdirSync(path, { withFileTypes: true })) {
        const child = join(path, entry.name);
        if (entry.isDirectory()) visit(child);
        if (entry.isDirectory() || !mayHoldCode(entry.name)) continue;
        const stats = statSync(child, { throwIfNoEntry: false });
        const identity = `${stats?.dev}:${stats?.ino}`;
        if (stats?.isFile() && (entry.isFile() || !found.has(identity))) found.set(identity, child);
      }
    } catch (error) {
      warn(`${path}: ${errorCause(error)}`);
    }
  };
  visit(folder);
  return [...found.values()].sort();
}

function archivesAt(pattern: string): string[] {
  const [prefix = '', suffix] = basename(pattern).split('@GFXARCH@');
  const folder = dirname(pattern);
  const names = statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
  const matches = (name: string) =>
    suffix === undefined ? name === prefix : name.startsWith(prefix) && name.endsWith(suffix);
  return names.filter((name) => matches(name) && name.endsWith('.kpack')).map((name) => join(folder, name));
}

/** The code that was moved out of the library at `path`, from the archives installed beside it. */
export function* referencedCodeObjects(path: string, reference: KpackReference): Generator<CodeObject> {
  const folder = dirname(realpathSync(path));
  const archives = new Set(reference.kpack_search_paths.flatMap((pattern) => archivesAt(resolve(folder, pattern))));
  if (archives.size === 0) {
    throw new InputError(
      `its GPU code is kept in ${reference.kpack_search_paths.join(' or ')}, and no such archive is installed`,
      'Install the device package for your GPU, or inspect the folder that holds the .kpack files.',
    );
  }
  for (const archive of archives) {
    const { bytes, close } = openBytes(archive);
    try {
      yield* kpackCodeObjects(bytes, reference.kernel_name);
    } finally {
      close();
    }
  }
}
