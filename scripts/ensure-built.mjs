// Installs and builds whatever is missing or stale. It reports on standard error, so a command's output stays clean.
import { spawnSync } from 'node:child_process';
import { chmodSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
process.chdir(root);
const BUILT = 'dist/.built';
const changedAt = (path) => statSync(root + path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function run(command) {
  const { status } = spawnSync(command, { cwd: root, shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  console.error('Installing dependencies...');
  run('npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error');
}

const sources = readdirSync(`${root}src`, { recursive: true }).map((file) => `src/${file}`);
const inputs = ['src', 'package.json', 'package-lock.json', 'rolldown.config.mjs', ...sources];
if (process.argv.includes('--force') || inputs.some((input) => changedAt(input) > changedAt(BUILT))) {
  console.error('Building...');
  rmSync(`${root}dist`, { recursive: true, force: true });
  const { build } = await import('rolldown');
  await build((await import('../rolldown.config.mjs')).default);
  run('node node_modules/typescript/bin/tsc');
  chmodSync(`${root}dist/cli/gfxkit.cjs`, 0o755);
  writeFileSync(root + BUILT, '');
}
