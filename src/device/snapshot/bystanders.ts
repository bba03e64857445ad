// A search reads far more than it finds. What it only passed by says what else a machine runs, and no replay needs it.
import { resolvePath, splitPath } from '../../host/resolve-path.js';
import type { Snapshot, SnapshotEntry } from '../../host/snapshot-format.js';

export type Paths = Snapshot['paths'];

const PROCESS = /^\/proc\/(\d+)(\/|$)/;
const GPU_DEVICE = /^\/dev\/(dri\/|kfd$)/;
/** Searched for ROCm and its settings. */
const SEARCHED = /^\/(opt$|etc\/(systemd\/system|profile\.d|apt\/[^/]+\.d)(\/|$))|\.service$/;

export const realPathIn = (paths: Paths, path: string): string =>
  resolvePath(path, (step) => paths[step]?.link) ?? path;

/** Looking for GPU processes walks all of them, and every file that each has open. */
function withoutOtherProcesses(paths: Paths): Paths {
  const isKept = ([path, { link }]: [string, SnapshotEntry]): boolean =>
    !/^\/proc\/\d+\/fd\//.test(path) || GPU_DEVICE.test(link ?? '');
  const entries = Object.entries(paths).filter(isKept);
  const pids = new Set(entries.filter(([path]) => !path.endsWith('/fd')).map(([path]) => PROCESS.exec(path)?.[1]));
  pids.add(undefined);
  const kept = Object.fromEntries(entries.filter(([path]) => pids.has(PROCESS.exec(path)?.[1])));
  for (const [path, entry] of Object.entries(kept)) {
    if (path === '/proc') entry.names &&= entry.names.filter((name) => pids.has(name));
    if (PROCESS.test(path)) entry.names &&= entry.names.filter((name) => `${path}/${name}` in kept);
  }
  return kept;
}

/** Services, profile scripts, package sources and installed programs that have nothing to say of ROCm. */
function withoutOtherSoftware(paths: Paths): Paths {
  const isFind = (path: string): boolean => {
    if (/rocm|amd/i.test(splitPath(path)[1])) return true;
    const { content, names = [] } = paths[realPathIn(paths, path)] ?? {};
    if (content) return !('text' in content) || content.text !== '';
    return SEARCHED.test(path) && names.some((name) => isFind(`${path}/${name}`));
  };
  const entries = Object.entries(paths).flatMap(([path, entry]): [string, SnapshotEntry][] => {
    if (!SEARCHED.test(path)) return [[path, entry]];
    const names = entry.names?.filter((name) => isFind(`${path}/${name}`));
    return path === '/opt' || isFind(path) ? [[path, { ...entry, names }]] : [];
  });
  return Object.fromEntries(entries);
}

export const withoutBystanders = (paths: Paths): Paths => withoutOtherSoftware(withoutOtherProcesses(paths));
