import { InputError, MachineError } from '../../core/errors.js';
import { plural } from '../../core/units.js';
import { Device } from '../runtime/device.js';
import type { Driver } from '../runtime/driver.js';
import type { Vendor } from './bindings.js';
import { type CpuOptions, cpuDriver } from './cpu-driver.js';
import { GpuDriver, gpuCount } from './gpu-driver.js';

export function gpuIds(vendor: Vendor): string[] {
  return Array.from({ length: gpuCount(vendor) }, (_, index) => `${vendor}:${index}`);
}

function usableGpus(vendor: Vendor): string[] {
  try {
    return gpuIds(vendor);
  } catch (error) {
    if (error instanceof MachineError) return [];
    throw error;
  }
}

/** The ids that `openDevice` can open: AMD's GPUs, NVIDIA's, then "cpu". */
export const listDevices = (): string[] => [...usableGpus('hip'), ...usableGpus('cuda'), 'cpu'];

export async function openDriver(id: string, options: CpuOptions = {}): Promise<Driver> {
  const [, backend, index = '0'] = /^(hip|cuda|cpu)(?::(\d+))?$/.exec(String(id).toLowerCase()) ?? [];
  if (!backend) throw new InputError(`"${id}" is not a device`, 'Write hip, hip:1, cuda or cpu.');
  if (backend === 'cpu') {
    if (![undefined, 32, 64].includes(options.waveSize))
      throw new InputError(`waveSize is 32 or 64, not ${options.waveSize}`);
    return cpuDriver(options, id.toLowerCase());
  }
  if (options.checked || options.waveSize || options.tuning)
    throw new InputError('checked, waveSize and tuning are for the cpu device');
  const count = gpuCount(backend as Vendor);
  if (Number(index) >= count)
    throw new MachineError(
      `there is no ${backend}:${index}: the runtime sees ${plural(count, 'GPU')}`,
      backend === 'hip' ? '`gfxkit doctor` looks for the cause.' : undefined,
    );
  return new GpuDriver(backend as Vendor, Number(index));
}

/** Opens a device. With no id it is GFXKIT_DEVICE, else the first GPU, else the CPU. */
export async function openDevice(id?: string, options: CpuOptions = {}): Promise<Device> {
  return new Device(await openDriver(id ?? (process.env.GFXKIT_DEVICE || (listDevices()[0] as string)), options));
}
