// `npm run portable -- [FOLDER]` builds a tarball of gfxkit with this Node, for a host that has none.
import './ensure-built.mjs';
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const LAUNCHER = `#!/bin/sh
here=$(dirname "$(readlink -f "$0")")
exec "$here/node" "$here/dist/cli/gfxkit.cjs" "$@"
`;

const { version, files } = JSON.parse(readFileSync('package.json', 'utf8'));
const name = `gfxkit-${version}-${process.platform}-${process.arch}`;
const tarball = resolve(process.env.INIT_CWD ?? '.', process.argv[2] ?? '.', `${name}.tar.gz`);

function fail(message) {
  console.error(message);
  process.exit(2);
}

if (existsSync(tarball)) fail(`${tarball} already exists.`);
if (process.config.variables.node_shared || process.config.variables.node_shared_libuv) {
  fail("This Node needs its distribution's libraries. Run the script with a build from the Node.js project.");
}

const stage = mkdtempSync(join(tmpdir(), 'gfxkit-portable-'));
process.on('exit', () => rmSync(stage, { recursive: true, force: true }));
const folder = join(stage, name);
for (const path of [...files, 'package.json', 'package-lock.json', 'README.md', 'LICENSE']) {
  cpSync(path, join(folder, path), { recursive: true });
}
const run = (program, ...args) => execFileSync(program, args, { cwd: folder, stdio: ['ignore', 2, 2] });
run('npm', 'ci', '--prefix=.', '--omit=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error');
const node = realpathSync(process.execPath);
cpSync(node, join(folder, 'node'));
const nodeLicence = ['../../LICENSE', '../../share/doc/nodejs/LICENSE']
  .map((path) => join(node, path))
  .find(existsSync);
if (nodeLicence) cpSync(nodeLicence, join(folder, 'LICENSE.node'));
writeFileSync(join(folder, 'gfxkit'), LAUNCHER, { mode: 0o755 });
run('tar', '-czf', tarball, '-C', stage, name);
console.log(tarball);
