import { fileURLToPath } from 'node:url';
import { openDevice } from '../../../dist/lib/compute.js';

// The built library, since compiling for a GPU starts a child process that exists only there.
export * from '../../../dist/lib/compute.js';

export const CACHE = fileURLToPath(new URL('../../../node_modules/.cache', import.meta.url));
process.env.XDG_CACHE_HOME = CACHE;

/** The CPU as users get it, and as a checked GPU of each wave size. GFXKIT_TEST_DEVICE adds a real GPU. */
export const DEVICES = {
  cpu: () => openDevice('cpu'),
  'cpu as a wave64 GPU': () => openDevice('cpu', { tuning: 'gpu', waveSize: 64 }),
  'checked cpu as a wave32 GPU': () => openDevice('cpu', { tuning: 'gpu', waveSize: 32, checked: true }),
  ...(process.env.GFXKIT_TEST_DEVICE && { gpu: () => openDevice(process.env.GFXKIT_TEST_DEVICE) }),
};

export const list = async (array) => [...(await array.read())];
export const range = (length, make = (at) => at) => Array.from({ length }, (_, at) => make(at));

/** Numbers from 0 up to 1, the same in every run. */
export function seeded(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) >>> 0) / 2 ** 32;
  };
}
