import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { openPromise } from 'yauzl';
import { errorCause, GfxkitError, InputError } from '../core/errors.js';
import { temporaryFolder } from '../io/temporary.js';
import { checkExpansion } from './decompress.js';
import { mayHoldCode } from './files.js';

/** Unpacks each member that may hold GPU code in turn to one temporary file, since a library can be gigabytes. */
export async function visitWheel(
  path: string,
  visit: (unpacked: string, name: string, fractionDone: number) => Promise<void>,
): Promise<void> {
  const folder = temporaryFolder();
  const unpacked = join(folder.path, 'member');
  try {
    const zip = await openPromise(path);
    for await (const entry of zip.eachEntry()) {
      if (entry.fileName.endsWith('/') || !mayHoldCode(entry.fileName)) continue;
      checkExpansion(entry.compressedSize, entry.uncompressedSize);
      await pipeline(await zip.openReadStreamPromise(entry), createWriteStream(unpacked, { highWaterMark: 1 << 20 }));
      await visit(unpacked, entry.fileName, zip.entriesRead / zip.entryCount);
    }
  } catch (error) {
    throw new InputError(`${path}: ${error instanceof GfxkitError ? '' : 'cannot unpack it: '}${errorCause(error)}`);
  } finally {
    folder.remove();
  }
}
