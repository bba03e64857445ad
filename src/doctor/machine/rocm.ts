import { posix } from 'node:path';
import { valueOr } from '../../core/reading.js';
import type { Host } from '../../host/host.js';
import { namesIn, textOf } from '../../host/text.js';
import { foldersOf, grep, pathsIn } from './files.js';
import { exists } from './view.js';

export interface RocmInstall {
  path: string;
  version: string;
}

/** One of the ways in which a program finds ROCm, and where it leads. */
export interface RocmRoute extends RocmInstall {
  via: string;
}

export interface Rocm {
  installs: RocmInstall[];
  /** Where commands, libraries and the default root each lead. */
  routes: RocmRoute[];
  /** The one whose libraries a program would load. */
  active: RocmInstall | undefined;
}

/** The install that a path is in, once its links are followed. */
function installAt(host: Host, path: string): RocmInstall | undefined {
  for (
    let folder = valueOr(host.realPath(path), '/');
    folder !== '/' && /rocm|therock/i.test(folder);
    folder = posix.dirname(folder)
  ) {
    const version =
      /^\d+\.\d+(\.\d+)?/.exec(textOf(host, `${folder}/.info/version`))?.[0] ??
      /\/(?:rocm|core)-(\d+\.\d+(\.\d+)?)$/.exec(folder)?.[1];
    if (version) return { path: folder, version };
  }
  return undefined;
}

export function readRocm(host: Host): Rocm {
  const first = (via: string, paths: string[]): RocmRoute | undefined => {
    const install = paths.map((path) => installAt(host, path)).find(Boolean);
    return install && { ...install, via };
  };
  const { env } = host;
  const onPath = foldersOf(env.PATH).flatMap((folder) => (/rocm/i.test(folder) ? folder : `${folder}/rocminfo`));
  const linkerFolders = grep(host, pathsIn(host, '/etc/ld.so.conf.d', /\.conf$/), /^\/\S*rocm\S*/).map(
    ({ match }) => match[0],
  );
  const libraries =
    first('LD_LIBRARY_PATH', foldersOf(env.LD_LIBRARY_PATH)) ?? first('/etc/ld.so.conf.d', linkerFolders);
  const root =
    first('ROCM_PATH', foldersOf(env.ROCM_PATH)) ??
    first('/opt/rocm', ['/opt/rocm', '/opt/rocm/core', '/opt/rocm/lib']);
  const routes = [libraries, root, first('PATH', onPath)].filter((route) => route !== undefined);
  const found = [...pathsIn(host, '/opt', /^rocm/), ...pathsIn(host, '/opt/rocm', /^core/)].map((path) =>
    installAt(host, path),
  );
  const installs = new Map(
    [...routes, ...found].flatMap((install) => (install ? [[install.path, install.version] as const] : [])),
  );
  const list = Array.from(installs, ([path, version]) => ({ path, version }));
  return { installs: list, routes, active: list[0] };
}

/** The targets that a library's files are built for, and where that was read. */
export interface Coverage {
  where: string;
  targets: string[];
}

/** rocBLAS keeps files for each target beside its library. */
export function rocblasCoverage(host: Host, libraryFolders: string[]): Coverage | undefined {
  for (const where of libraryFolders.map((folder) => `${folder}/rocblas/library`)) {
    const targets = namesIn(host, where).flatMap((name) => /gfx(\d+(-\d)?-generic|[\da-f]{3,4})/.exec(name)?.[0] ?? []);
    if (targets.length > 0) return { where, targets: [...new Set(targets)] };
  }
  return undefined;
}

const DISTRIBUTION_LIBRARIES = ['/usr/lib/x86_64-linux-gnu', '/usr/lib64', '/usr/lib'];

export const systemLibraryFolders = ({ active }: Rocm): string[] => [
  `${active?.path ?? '/opt/rocm'}/lib`,
  ...DISTRIBUTION_LIBRARIES,
];

export const findLibrary = (host: Host, folders: string[], names: string[]): string | undefined =>
  folders.flatMap((folder) => names.map((name) => `${folder}/${name}`)).find((path) => exists(host, path));
