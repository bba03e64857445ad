import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Monitor } from '../../src/device/monitor.js';
import { FolderHost } from '../../src/host/folder-host.js';
import { Simulator } from '../../src/simulator/simulator.js';
import { corpusPath } from './needs.js';
import { scratch, writeFiles } from './scratch.js';

/** A capture of the corpus, laid out as a root folder. */
export function stagedCapture(name, ...options) {
  const root = scratch();
  execFileSync(process.execPath, [
    corpusPath('../tools/stage-capture.mjs'),
    corpusPath('sysfs', name),
    root,
    ...options,
  ]);
  return root;
}

export function link(root, path, target) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  symlinkSync(target, join(root, path));
}

export const pciPath = (bdf) => `/sys/devices/pci0000:00/${bdf}`;

/** Adds a GPU to a root folder. `files` are named from its PCI folder. */
export function addCard(
  root,
  { card = 0, bdf = '0000:03:00.0', id = '1002:744C', driver = 'amdgpu', files = {} } = {},
) {
  writeFiles(root + pciPath(bdf), { uevent: `DRIVER=${driver}\nPCI_ID=${id}\nPCI_SLOT_NAME=${bdf}\n`, ...files });
  for (const name of [`card${card}`, `renderD${128 + card}`]) link(root, `sys/class/drm/${name}/device`, pciPath(bdf));
  return root;
}

export function addKfdNode(root, node, properties) {
  const lines = Object.entries({ simd_count: 8, simd_per_cu: 2, ...properties }).map((pair) => `${pair.join(' ')}\n`);
  writeFiles(`${root}/sys/class/kfd/kfd/topology/nodes/${node}`, {
    properties: lines.join(''),
    gpu_id: `${1000 + node}\n`,
  });
}

export const folderMonitor = (root, env = {}) => new Monitor(Object.assign(new FolderHost(root), { env }));

/** One sample of a machine with one GPU that has these files. */
export const sampleOf = (files, card = {}) => folderMonitor(addCard(scratch(), { ...card, files })).sample()[0];

/** A simulator whose clock moves only when it sleeps, and a monitor of it. */
export function simulated(model = 'mi300x') {
  const simulator = new Simulator({ model, clock: () => Date.UTC(2026, 5, 15) });
  return { simulator, monitor: new Monitor(simulator) };
}
