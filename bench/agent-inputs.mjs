import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isMissing, Simulator } from '../dist/lib/index.js';
import { scratch } from './measure.mjs';

/** A simulated machine's /sys as real files, so that reading them costs what it would, and the simulator nothing. */
export function stageModel(model) {
  const [host, root] = [new Simulator({ model }), scratch()];
  const copy = (path) => {
    const target = host.readLink(path);
    if (!isMissing(target)) return symlinkSync(target, join(root, path));
    const names = host.list(path);
    if (isMissing(names)) {
      const bytes = host.read(path);
      return isMissing(bytes) || writeFileSync(join(root, path), bytes);
    }
    mkdirSync(join(root, path));
    for (const name of names) copy(`${path}/${name}`);
  };
  copy('/sys');
  const tables = host.list('/sys/devices/pci0000:00').map((bdf) => `/sys/devices/pci0000:00/${bdf}/gpu_metrics`);
  // Values that stand still would cost the agent less than real ones do.
  const move = () => {
    for (const table of tables) writeFileSync(join(root, table), host.read(table), { flag: 'r+' });
  };
  return { root, move };
}
