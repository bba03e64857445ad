import { InputError } from '../core/errors.js';
import type { Gpu } from './gpu.js';

function namesOf(gpu: Gpu): (string | null | undefined)[] {
  const partitionIds = gpu.partitions.flatMap(({ uuid, hip_uuid }) => [uuid, hip_uuid?.toLowerCase()]);
  return [String(gpu.index), gpu.bdf, gpu.bdf.replace(/^0000:/, ''), gpu.uuid, ...partitionIds];
}

/** The GPUs that `wanted` names by index, PCI address or UUID, apart or with commas between. None, or "all", is all. */
export function selectGpus<T extends Gpu>(gpus: readonly T[], wanted: readonly (string | number)[] = []): T[] {
  const words = wanted.flatMap((each) => String(each).split(',')).map((word) => word.trim().toLowerCase());
  if (words.length === 0 || words.includes('all')) return [...gpus];
  const chosen = words.map((word) => {
    const gpu = gpus.find((each) => namesOf(each).includes(word));
    if (gpu) return gpu;
    throw new InputError(
      `there is no GPU "${word}"`,
      `There are: ${gpus.map(({ index, bdf }) => `${index} (${bdf})`).join(', ')}.`,
    );
  });
  return [...new Set(chosen)];
}
