import { InputError } from '../../core/errors.js';
import type { Gpu, Partition } from '../../device/gpu.js';
import { selectGpus } from '../../device/select.js';
import type { JobRequest } from './state.js';

/** A GPU that a job holds, and which of its partitions where that is not all of them. */
export interface Target<T extends Gpu = Gpu> {
  gpu: T;
  partitions: number[] | null;
}

type Pick<T> = [gpu: T, partition?: Partition];

const wordsIn = (list: readonly (string | number)[] = []): string[] =>
  list
    .flatMap((each) => String(each).split(','))
    .flatMap((word) => {
      // Slurm and people write runs as "0-3".
      const [, from, to] = /^\s*(\d{1,3})-(\d{1,3})\s*$/.exec(word)?.map(Number) ?? [];
      if (from === undefined || to === undefined || to < from) return word.trim();
      return Array.from({ length: to - from + 1 }, (_, step) => String(from + step));
    });

/** Every compute device in the order of its render node. A GPU without a compute node counts as one. */
export function computeDevices<T extends Gpu>(gpus: readonly T[]): Pick<T>[] {
  const minor = ([gpu, partition]: Pick<T>): number => Number((partition ?? gpu).render_node?.slice(7) ?? 1e6);
  return gpus
    .flatMap((gpu): Pick<T>[] => (gpu.partitions.length > 0 ? gpu.partitions.map((each) => [gpu, each]) : [[gpu]]))
    .sort((a, b) => minor(a) - minor(b));
}

function named<T extends Gpu>(gpus: readonly T[], word: string): Pick<T>[] {
  const device = computeDevices(gpus).find(
    ([gpu, partition]) => word === (partition ?? gpu).render_node || word === `${gpu.index}/${partition?.id}`,
  );
  return device ? [device] : selectGpus(gpus, [word]).map((gpu) => [gpu]);
}

function numbered<T extends Gpu>(gpus: readonly T[], word: string): Pick<T> {
  const devices = computeDevices(gpus);
  const device = /^\d+$/.test(word) && devices[Number(word)];
  if (device) return device;
  throw new InputError(`there is no compute device "${word}"`, `There are ${devices.length}, counted from 0.`);
}

export function findTargets<T extends Gpu>(gpus: readonly T[], request: Omit<JobRequest, 'id'>): Target<T>[] {
  const picks = [
    ...wordsIn(request.gpus).flatMap((word) => named(gpus, word)),
    ...wordsIn(request.devices).map((word) => numbered(gpus, word)),
  ];
  return gpus.flatMap((gpu): Target<T>[] => {
    const own = picks.filter(([picked]) => picked === gpu).map(([, partition]) => partition?.id);
    if (picks.length > 0 && own.length === 0) return [];
    const ids = gpu.partitions.map(({ id }) => id).filter((id) => own.includes(id));
    const isWhole = own.length === 0 || own.includes(undefined) || ids.length === gpu.partitions.length;
    return [{ gpu, partitions: isWhole ? null : ids }];
  });
}
