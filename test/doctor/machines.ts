// Made-up machines, as folders that stand for `/`. A file is its content, `link(...)`, `device(...)`, or null for none.
import { chmodSync, chownSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { bundle, library } from '../binary/build.js';

export const link = (to) => ({ link: to });
export const device = (mode) => ({ mode });

const RX7900 = { id: '744c', revision: 'c8', target: 110000 };
export const RX6700 = { id: '73df', revision: 'c5', target: 100301 };
export const RX580 = { id: '67df', revision: 'e7', target: 80003 };
export const MI210 = { id: '740f', revision: '02', target: 90010 };
export const RAPHAEL = { id: '164e', revision: 'c1', target: 100306 };
export const HALO = { id: '1586', revision: 'c1', target: 110501 };

export const pci = (index = 0) => `sys/bus/pci/devices/0000:0${index + 3}:00.0`;
export const node = (index = 0) => `sys/class/kfd/kfd/topology/nodes/${index + 1}`;
export const KERNEL = '6.8.0-90-generic';
export const SITE = 'home/alice/venv/lib/python3.12/site-packages';
export const ROCM = 'opt/rocm-6.4.1';
// The files belong to whoever runs the tests, and the made-up user is someone else in that group.
export const GID = process.getgid();
export const status = (groups) => `Name:\tbash\nUid:\t54321\t54321\nGid:\t54321\t54321\nGroups:\t${groups}\n`;

export function gpu({ id, revision, target }, index = 0) {
  return {
    [`${pci(index)}/vendor`]: '0x1002\n',
    [`${pci(index)}/device`]: `0x${id}\n`,
    [`${pci(index)}/revision`]: `0x${revision}\n`,
    [`${pci(index)}/class`]: '0x030000\n',
    [`${pci(index)}/driver`]: link('../../drivers/amdgpu'),
    [`${pci(index)}/resource`]: '0x0000f80000000000 0x0000ffffffffffff 0x000000000014220c\n0x0 0x0 0x0\n',
    [`${pci(index)}/iommu_group/type`]: 'identity\n',
    [`${pci(index)}/fw_version/mes_fw_version`]: '0x00000080\n',
    [`sys/class/drm/card${index}/device`]: link(`/${pci(index)}`),
    [`${node(index)}/properties`]: `simd_count 192\ngfx_target_version ${target}\nlocation_id ${(index + 3) << 8}\ndrm_render_minor ${128 + index}\n`,
    [`${node(index)}/io_links/0/properties`]: 'type 2\nflags 1\n',
    [`dev/dri/renderD${128 + index}`]: device(0o660),
  };
}

export const rocblas = (folder, ...targets) =>
  Object.fromEntries(targets.map((target) => [`${folder}/rocblas/library/TensileLibrary_lazy_${target}.dat`, '']));

export const packages = (...names) =>
  Object.fromEntries(names.map((name) => [`${SITE}/${name}.dist-info/METADATA`, '']));

export const torch = (version, hip, ...targets) => ({
  [`${SITE}/torch/version.py`]: `__version__ = '${version}'\ncuda: Optional[str] = None\nhip: Optional[str] = ${hip ? `'${hip}'` : 'None'}\n`,
  [`${SITE}/torch/lib/libtorch_hip.so`]: hip ? library(bundle(targets)) : null,
});

export const dpkg = (...entries) => ({
  'var/lib/dpkg/status': entries
    .map(
      ([name, version, state = 'installed']) => `Package: ${name}\nStatus: install ok ${state}\nVersion: ${version}\n`,
    )
    .join('\n'),
});

export const HEALTHY_ENV = {
  PATH: '/opt/rocm/bin:/usr/bin',
  HOME: '/home/alice',
  USER: 'alice',
  VIRTUAL_ENV: '/home/alice/venv',
};

/** A Radeon RX 7900 XTX on Ubuntu 24.04, with ROCm 6.4.1 and PyTorch. */
const HEALTHY = {
  ...gpu(RX7900),
  'sys/class/kfd/kfd/topology/nodes/0/properties': 'simd_count 0\n',
  'sys/module/amdgpu/initstate': 'live\n',
  'sys/firmware/efi/efivars/SecureBoot-8be4df61': Buffer.from([6, 0, 0, 0, 1]),
  'dev/kfd': device(0o660),
  'proc/self/status': status(GID),
  'proc/cmdline': 'root=UUID=1234 ro quiet\n',
  'proc/sys/kernel/osrelease': `${KERNEL}\n`,
  'proc/sys/kernel/hostname': 'workbench\n',
  'etc/os-release': 'PRETTY_NAME="Ubuntu 24.04.2 LTS"\nID=ubuntu\nVERSION_ID="24.04"\n',
  'etc/passwd': 'alice:x:54321:54321::/home/alice:/bin/bash\n',
  'etc/group': `render:x:${GID}:\n`,
  'etc/modprobe.d/blacklist.conf': '# blacklist amdgpu\nblacklist radeon\n',
  'etc/apt/sources.list.d/rocm.list': 'deb https://repo.radeon.com/rocm/apt/6.4.1 noble main\n',
  'etc/apt/preferences.d/rocm-pin-600': 'Package: *\nPin: release o=repo.radeon.com\nPin-Priority: 600\n',
  ...dpkg(['rocminfo', '1.0.0.60401-83~24.04']),
  'opt/rocm': link('/opt/rocm-6.4.1'),
  [`${ROCM}/.info/version`]: '6.4.1-83\n',
  [`${ROCM}/bin/hipcc`]: '',
  [`${ROCM}/lib/libhsa-runtime64.so.1`]: 'system runtime GLIBCXX_3.4.30',
  'opt/rocm-6.3.0/lib/libamd_smi.so': '',
  ...rocblas(`${ROCM}/lib`, 'gfx90a', 'gfx1030', 'gfx1100'),
  'usr/lib/gcc/x86_64-linux-gnu/13/crtbegin.o': '',
  'usr/lib/gcc/x86_64-linux-gnu/14/libasan.so': '',
  'usr/include/c++/13/cmath': '',
  'home/alice/.bashrc': 'export HF_TOKEN=hf_secretsecretsecretsecret\n# export HSA_OVERRIDE_GFX_VERSION=10.3.0\n',
  ...torch('2.6.0+rocm6.4.1', '6.4.43483', 'gfx90a', 'gfx1030', 'gfx1100'),
  ...packages('torchvision-0.21.0+rocm6.4.1', 'pytorch_triton_rocm-3.2.0', 'amdsmi-25.4.2+aca1101'),
};

/** A null also removes all that is under that path. */
export function writeMachine(root, changes = {}) {
  const removed = Object.keys(changes).filter((path) => changes[path] === null);
  const kept = Object.entries(HEALTHY).filter(([path]) => !removed.some((gone) => path.startsWith(`${gone}/`)));
  for (const [path, file] of Object.entries({ ...Object.fromEntries(kept), ...changes })) {
    if (file === null) continue;
    const target = join(root, path);
    mkdirSync(dirname(target), { recursive: true });
    if (typeof file.link === 'string') symlinkSync(file.link, target);
    else writeFileSync(target, file.mode ? '' : file);
    if (file.mode) chmodSync(target, file.mode);
    if (file.gid) chownSync(target, 0, file.gid);
  }
  return root;
}
