import type { Tree } from '../host/tree-host.js';
import { RENDER_GROUP } from './device-files.js';
import { USERS } from './models.js';

/** The parts of the operating system that gfxkit reads. */
export function addSystemFiles(tree: Tree): void {
  const users = Object.entries(USERS).map(([uid, name]) => `${name}:x:${uid}:${uid}::/home/${name}:/bin/bash`);
  tree.putFiles('/etc', {
    passwd: users.join('\n'),
    group: `video:x:44:alice,bob,carol\nrender:x:${RENDER_GROUP}:alice,bob,carol`,
    'os-release':
      'PRETTY_NAME="Ubuntu 24.04.4 LTS"\nID=ubuntu\nVERSION_ID="24.04"\nVERSION="24.04.4 LTS (Noble Numbat)"',
  });
  tree.putFiles('/proc/sys/kernel', { hostname: 'simulated', osrelease: '6.8.0-90-generic' });
  tree.putFiles('/sys/module/amdgpu', { initstate: 'live', version: '6.16.13' });
}
