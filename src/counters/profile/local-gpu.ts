import { MachineError } from '../../core/errors.js';
import { discoverGpus } from '../../device/discover.js';
import type { Host } from '../../host/host.js';
import { describeGpu, type Gpu } from '../gpu.js';

/** The GPU that a program started here would use first, as the partition that it would see. */
export function localGpu(host: Host): Gpu {
  const devices = discoverGpus(host).flatMap((gpu) => gpu.partitions.map((partition) => ({ gpu, partition })));
  const order = ({ partition }: (typeof devices)[number]): number => partition.hip_index ?? Number.MAX_SAFE_INTEGER;
  const [first] = devices.toSorted((a, b) => order(a) - order(b));
  if (!first?.gpu.gfx)
    throw new MachineError('found no AMD GPU to plan the counters for', 'Name one with --chip, such as --chip MI300X.');
  const { gpu, partition } = first;
  const recorded = {
    gfx: gpu.gfx ?? undefined,
    name: gpu.name,
    deviceId: Number(gpu.device_id),
    compute_units: partition.compute_units ?? undefined,
    xcds: partition.xcds,
  };
  return describeGpu(recorded, 'the driver').gpu;
}
