/*
 * Every CUDA name that gfxkit knows. The pairs are facts about the two public APIs, taken from the tables of
 * ROCm/HIPIFY, branch release/rocm-rel-7.0 at 5ac718c3 (30 July 2025), those marked experimental included.
 *
 * A table lists names, and braces multiply out as in a shell: cublas{S,D}gemm{,_v2} is four names. HIP's name follows
 * the rules in spelling.ts, unless the entry gives it after "=". The names under "unmatched" have none.
 */
import { BLAS } from './names/blas.js';
import { CUB } from './names/cub.js';
import { DEVICE } from './names/device.js';
import { DNN } from './names/dnn.js';
import { DRIVER } from './names/driver.js';
import { DRIVER_CONSTANTS } from './names/driver-constants.js';
import { FFT } from './names/fft.js';
import { RAND } from './names/rand.js';
import { RTC } from './names/rtc.js';
import { RUNTIME } from './names/runtime.js';
import { SOLVER } from './names/solver.js';
import { SPARSE } from './names/sparse.js';
import { TENSOR } from './names/tensor.js';
import { spellInHip } from './spelling.js';
import { prefilter } from './tokens.js';

export const HIP_VERSION = '7.0.0';

const TABLES = [
  ['the runtime API', RUNTIME],
  ['the driver API', DRIVER],
  ['the driver API', DRIVER_CONSTANTS],
  ['the device library', DEVICE],
  ['cuBLAS', BLAS],
  ['cuFFT', FFT],
  ['cuRAND', RAND],
  ['cuSPARSE', SPARSE],
  ['cuSOLVER', SOLVER],
  ['cuDNN', DNN],
  ['cuTENSOR', TENSOR],
  ['CUB', CUB],
  ['NVRTC', RTC],
] as const;

export interface ApiEntry {
  library: (typeof TABLES)[number][0];
  section: 'types' | 'others' | 'unmatched';
  /** HIP's name, where the rules do not give it. */
  exception: string | undefined;
}

function expandBraces(pattern: string): string[] {
  const parts = pattern.split(/([{,}])/);
  let at = 0;
  const choices = (heads: string[]): string[] => {
    const all: string[] = [];
    let current = heads;
    for (let part = parts[at++]; part !== undefined && part !== '}'; part = parts[at++]) {
      if (part === '{') current = choices(current);
      else if (part === ',') {
        all.push(...current);
        current = heads;
      } else if (part) current = current.map((head) => head + part);
    }
    return all.concat(current);
  };
  return choices(['']);
}

function load(): Map<string, ApiEntry> {
  const entries = new Map<string, ApiEntry>();
  for (const [library, table] of TABLES) {
    for (const section of ['types', 'others', 'unmatched'] as const) {
      for (const word of table[section].match(/\S+/g) ?? []) {
        const [pattern = '', exception] = word.split('=');
        const entry = { library, section, exception };
        for (const name of expandBraces(pattern)) entries.set(name, entry);
      }
    }
  }
  return entries;
}

export const CUDA_NAMES: ReadonlyMap<string, ApiEntry> = load();

/** Whether a token could be one of these names. */
export const mayBeCuda = prefilter(CUDA_NAMES.keys());

/** HIP's name for a CUDA name, where it has one. */
export function hipName(name: string): string | undefined {
  const entry = CUDA_NAMES.get(name);
  return entry && entry.section !== 'unmatched' ? (entry.exception ?? spellInHip(name)) : undefined;
}
