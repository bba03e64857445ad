// The drop-ins beside AMD's programs, on 8 copies of a captured RX 6900 XT. Both read it as /sys, in a mount
// namespace of their own, which needs root. ROCM_SMI and AMD_SMI name the originals; GFXKIT_CORPUS the corpus.
import { execFileSync, spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { GFXKIT, report, scratch, timeCommands } from '../measure.mjs';

const RUNS = 31;
const { GFXKIT_CORPUS: corpus, GFXKIT_BENCH_LINKS: links, ROCM_SMI, AMD_SMI } = process.env;

function compare(original, name, ...args) {
  const line = `${name} ${args.join(' ')}`;
  const commands = { ours: [`${links}/${name}`, ...args], ...(original && { theirs: [original, ...args] }) };
  const { ours, theirs } = timeCommands(commands, RUNS);
  report(`${line}, 8 GPUs`, ours, 'ms');
  if (!original) return console.log(`  set ${name.toUpperCase().replace('-', '_')} to compare with the original`);
  report('  the original', theirs, 'ms');
  report('  times faster', theirs / ours, 'x', { atLeast: 3 });
}

function inNamespace() {
  report('bare Node', timeCommands({ node: [process.execPath, '-e', ''] }, RUNS).node, 'ms');
  compare(ROCM_SMI, 'rocm-smi', '-a', '--json');
  compare(AMD_SMI, 'amd-smi', 'metric', '--json');
}

function stage() {
  const folder = scratch();
  const capture = [resolve(corpus, '../tools/stage-capture.mjs'), resolve(corpus, 'sysfs/rx6900xt')];
  execFileSync(process.execPath, [...capture, `${folder}/root`, '--gpus', '8']);
  execFileSync(GFXKIT[0], [GFXKIT[1], 'link', `${folder}/bin`], { stdio: 'ignore' });
  const inside = ['sh', '-c', 'mount --bind "$0" /sys && exec "$@"', `${folder}/root/sys`];
  spawnSync('unshare', ['--mount', ...inside, process.execPath, fileURLToPath(import.meta.url)], {
    stdio: 'inherit',
    env: { ...process.env, GFXKIT_BENCH_LINKS: `${folder}/bin` },
  });
}

if (links) inNamespace();
else {
  if (corpus) stage();
  else console.log('Set GFXKIT_CORPUS to time the drop-ins on captured GPUs.');
  const simulated = (model, line) => [...GFXKIT, `--simulate=${model}`, ...line.split(' ')];
  const lines = ['rocm-smi -a --json', 'amd-smi metric --json', 'amd-smi topology --json', 'rocminfo'];
  for (const [model, count] of [
    ['mi300x', 8],
    ['mi300x-cpx', 64],
  ]) {
    const times = timeCommands(Object.fromEntries(lines.map((line) => [line, simulated(model, line)])), 5);
    for (const [line, ms] of Object.entries(times)) report(`${line}, ${count} simulated devices`, ms, 'ms');
  }
}
