import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { scratch, writeFiles } from '../support/scratch.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const MINUTES = 60_000;
// A user's shell has none of the settings that npm gives to a script.
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|INIT_CWD|NODE_ENV)/.test(name)));
function run(cwd, program, ...args) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, env, encoding: 'utf8' });
  expect(status, `${program} ${args.join(' ')}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

let clone;

beforeAll(() => {
  clone = scratch();
  cpSync(ROOT, clone, {
    recursive: true,
    filter: (path) => !/^(node_modules|dist|\.git)(\/|$)/.test(path.slice(ROOT.length)),
  });
  run(clone, 'git', 'init', '-q');
  run(clone, 'git', 'add', '-A');
  run(clone, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'test');
});

/** The main job, a sampler in a child process, SQLite, a kernel and the web app. */
async function expectWorking(gfxkit) {
  const folder = scratch({
    'trace.json': JSON.stringify({
      traceEvents: [{ ph: 'X', cat: 'kernel', name: 'add', pid: 0, tid: 7, ts: 1, dur: 2 }],
    }),
  });
  const json = (line) => JSON.parse(run(folder, gfxkit, ...line.split(' '), '--json'));
  expect(json('status --simulate').gpus).toHaveLength(8);
  expect(json('query --simulate -f power_w --loop 1s -n 1').gpus).toHaveLength(8);
  expect(run(folder, gfxkit, 'trace', 'query', 'trace.json', 'SELECT name FROM kernels')).toContain('add');
  expect(json('diag --device cpu --level 2')).toMatchObject({ schema: 1 });

  const ui = spawn(gfxkit, ['ui', 'trace.json', '--port', '0'], { cwd: folder, env });
  onTestFinished(() => ui.kill());
  let url;
  createInterface(ui.stdout).on('line', (line) => {
    url ??= /http:\/\/\S+/.exec(line)?.[0];
  });
  await expect.poll(() => url, { timeout: 30_000 }).toBeDefined();
  const page = await fetch(url, { redirect: 'manual' });
  expect(page.status).toBeLessThan(400);
  ui.kill();
  await once(ui, 'exit');
  run(folder, gfxkit, 'ui', 'trace.json', '--export', 'page.html');
  expect(readFileSync(`${folder}/page.html`, 'utf8')).toContain('<script');
}

test('installed from a git URL, it works', { timeout: 15 * MINUTES }, async () => {
  const prefix = scratch();
  run(prefix, 'npm', 'install', '--global', '--install-links', `--prefix=${prefix}`, `git+file://${clone}`);
  await expectWorking(`${prefix}/bin/gfxkit`);
});

test('installed from `npm pack` in a new project, it works and its types resolve', {
  timeout: 15 * MINUTES,
}, async () => {
  const tarball = `${clone}/${run(clone, 'npm', 'pack', '--silent').trim()}`;
  const project = scratch({ 'package.json': '{ "type": "module" }' });
  run(project, 'npm', 'install', tarball);
  await expectWorking(`${project}/node_modules/.bin/gfxkit`);

  const example = /```ts\n(import [^\n]*'gfxkit\/compute'[\s\S]*?)```/.exec(
    readFileSync(`${ROOT}README.md`, 'utf8'),
  )[1];
  writeFiles(project, {
    'kernel.mjs': example,
    'kernel.ts': example,
    'entries.ts': `import { openMonitor } from 'gfxkit';
      export { analyze } from 'gfxkit/counters';
      export { doctor } from 'gfxkit/doctor';
      export { loadTrace } from 'gfxkit/trace';
      const [gpu] = (await openMonitor()).sample({ fields: ['power_w'] });
      export const watts: number | null = gpu.metrics.power_w;
      // @ts-expect-error: it was not asked for
      gpu.metrics.energy_j;`,
    'tsconfig.json': JSON.stringify({
      compilerOptions: { strict: true, module: 'nodenext', target: 'es2023', noEmit: true, types: [] },
    }),
  });
  expect(run(project, process.execPath, 'kernel.mjs')).toContain('[ 12, 24, 36, 48 ]');
  expect(run(project, process.execPath, `${ROOT}node_modules/typescript/bin/tsc`)).toBe('');
});

test('the portable tarball runs with no Node on the PATH', { timeout: 15 * MINUTES }, async () => {
  const folder = scratch();
  const tarball = run(clone, 'npm', 'run', '--silent', 'portable', '--', folder).trim();
  run(folder, 'tar', '-xzf', tarball, '--strip-components=1');
  const tools = scratch();
  for (const tool of ['dirname', 'readlink'])
    cpSync(run(folder, 'sh', '-c', `command -v ${tool}`).trim(), `${tools}/${tool}`);
  expect(execFileSync(`${folder}/gfxkit`, ['--simulate'], { env: { PATH: tools }, encoding: 'utf8' })).toContain(
    'MI300X',
  );
  await expectWorking(`${folder}/gfxkit`);
});
