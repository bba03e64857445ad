import { realpathSync, statSync } from 'node:fs';
import { InputError } from '../core/errors.js';
import { FolderHost } from './folder-host.js';
import type { Host } from './host.js';

/** The host that `--root` names: a folder that stands for `/`, or a snapshot file. */
export async function openRoot(path: string): Promise<Host> {
  const facts = statSync(path, { throwIfNoEntry: false });
  if (facts?.isDirectory()) return new FolderHost(realpathSync.native(path).replace(/\/$/, ''));
  if (facts?.isFile()) return (await import('./snapshot-host.js')).SnapshotHost.load(path);
  throw new InputError(`${path}: ${facts ? 'neither a folder nor a snapshot file' : 'no such file or folder'}`);
}
