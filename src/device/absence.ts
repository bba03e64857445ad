import { MachineError } from '../core/errors.js';
import { isMissing, valueOr } from '../core/reading.js';
import { identifyProduct } from '../hardware/products.js';
import type { Host } from '../host/host.js';
import { namesIn, readInteger, textOf } from '../host/text.js';
import { AMD_VENDOR, DRM } from './discover.js';
import type { Gpu } from './gpu.js';

const PCI = '/sys/bus/pci/devices';
/** Display controllers, and the processing accelerators that Instinct GPUs declare themselves as. */
const GPU_CLASSES = [0x03, 0x12];
const TRY_SIMULATOR = 'To try gfxkit without one, add --simulate.';

/** AMD GPUs on the bus, whether or not a driver has them. */
export function gpusOnBus(host: Host): { bdf: string; name: string; driver: string | undefined }[] {
  return namesIn(host, PCI).flatMap((bdf) => {
    const number = (file: string): number | undefined => readInteger(host, `${PCI}/${bdf}/${file}`);
    if (number('vendor') !== AMD_VENDOR) return [];
    const product = identifyProduct(number('device') ?? 0, number('revision'));
    if (!product && !GPU_CLASSES.includes((number('class') ?? 0) >>> 16)) return [];
    const driver = valueOr(host.readLink(`${PCI}/${bdf}/driver`), undefined)
      ?.split('/')
      .pop();
    return [{ bdf, name: product?.name ?? 'an AMD GPU', driver }];
  });
}

/** Why discovery found nothing, and what to do next. */
export function explainNoGpu(host: Host): MachineError {
  const error = (cause: string, next: string): MachineError => new MachineError(`no AMD GPU found: ${cause}`, next);
  const listing = host.list(DRM);
  if (isMissing(listing) && ['EACCES', 'EPERM'].includes(listing.code ?? '')) {
    return error(listing.reason, 'Run it as a user, or in a container, that may read /sys.');
  }
  const [gpu] = gpusOnBus(host);
  if (gpu?.driver && gpu.driver !== 'amdgpu') {
    return error(
      `${gpu.name} at ${gpu.bdf} belongs to the driver ${gpu.driver}`,
      'Bind it to amdgpu to use it on this machine.',
    );
  }
  if (gpu && isMissing(host.stat('/sys/module/amdgpu'))) {
    return error(
      `${gpu.name} is at ${gpu.bdf}, but the amdgpu driver is not loaded`,
      'Load it with `sudo modprobe amdgpu`.',
    );
  }
  if (gpu) {
    return error(
      `the amdgpu driver has not taken ${gpu.name} at ${gpu.bdf}`,
      'See why with `sudo dmesg | grep amdgpu`.',
    );
  }
  if (!isMissing(host.stat('/dev/dxg'))) {
    return error(
      'WSL reaches GPUs through Windows, without the amdgpu driver',
      `Watch them from Windows. ${TRY_SIMULATOR}`,
    );
  }
  if (isMissing(host.stat('/sys'))) {
    const cause = host.kind === 'live' ? 'watching GPUs needs Linux, with /sys mounted' : 'the root has no /sys';
    return error(cause, TRY_SIMULATOR);
  }
  return error('there is none on the PCI bus', `In a virtual machine or container, pass one through. ${TRY_SIMULATOR}`);
}

/** What stops this user from running work on the GPUs. Watching them needs no permission. */
export function accessWarnings(host: Host, gpus: readonly Gpu[]): string[] {
  const renderNodes = gpus.flatMap((gpu) => (gpu.accessible || !gpu.render_node ? [] : `/dev/dri/${gpu.render_node}`));
  const path = ['/dev/kfd', ...renderNodes].find((device) => {
    const allowed = host.mayUse(device);
    return isMissing(allowed) && allowed.code === 'EACCES';
  });
  const facts = path && valueOr(host.stat(path), undefined);
  if (!facts) return [];
  const groups = textOf(host, '/etc/group').split('\n');
  const group = groups.map((row) => row.split(':')).find(([, , gid]) => gid === String(facts.gid))?.[0] ?? facts.gid;
  return [
    `this user may not open ${path}, which belongs to group ${group}, so programs cannot use the GPU. ` +
      `Run \`sudo usermod -aG ${group} $USER\` and log in again.`,
  ];
}
