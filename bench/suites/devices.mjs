// status, a sweep and top. The peers are ROCM_SMI (the program) and LIBAMD_SMI (the shared library).
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { overSys, stageEightGpus } from '../staged.mjs';

const root = stageEightGpus();
if (root) {
  const [program, ...args] = overSys(root, [
    process.execPath,
    fileURLToPath(new URL('../devices-staged.mjs', import.meta.url)),
  ]);
  execFileSync(program, args, { stdio: 'inherit' });
}
