import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CACHE } from './compute.js';

const FOLDER = fileURLToPath(new URL('../stand-in', import.meta.url));

/** Builds the stand-in driver, and gives the environment in which `hip` and `cuda` load it. */
export function standInEnv() {
  const sources = readdirSync(FOLDER).map((file) => readFileSync(join(FOLDER, file)));
  const version = createHash('sha256').update(Buffer.concat(sources)).digest().readUInt16LE();
  const root = join(CACHE, `stand-in-${version}`);
  if (!existsSync(root)) {
    const draft = `${root}.${process.pid}`;
    mkdirSync(join(draft, 'lib'), { recursive: true });
    const flags = [
      '-shared',
      '-fPIC',
      '-Wl,-Bsymbolic',
      '-fno-gnu-unique',
      `-DVERSION=${version}`,
      `-DFOLDER="${FOLDER}"`,
    ];
    execFileSync('g++', [...flags, join(FOLDER, 'driver.cpp'), '-o', join(draft, 'lib/libamdhip64.so.7')]);
    for (const name of ['libhiprtc.so.7', 'libcuda.so.1', 'libnvrtc.so.13'])
      symlinkSync('libamdhip64.so.7', join(draft, 'lib', name));
    if (!existsSync(root)) renameSync(draft, root);
  }
  return { ROCM_PATH: root, CUDA_PATH: root, XDG_CACHE_HOME: CACHE };
}
