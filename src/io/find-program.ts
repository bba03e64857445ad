import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The full path of a program, looked up as a shell does and then in `alsoIn`. */
export function findProgram(name: string, alsoIn: readonly string[] = []): string | undefined {
  const folders = name.includes('/') ? ['.'] : [...(process.env.PATH ?? '').split(delimiter), ...alsoIn];
  return folders
    .filter((folder) => folder !== '')
    .map((folder) => resolve(folder, name))
    .find(isProgram);
}

/** One of ROCm's programs, which its installers leave off the PATH. */
export const findRocmProgram = (name: string): string | undefined =>
  findProgram(name, [resolve(process.env.ROCM_PATH || '/opt/rocm', 'bin')]);
