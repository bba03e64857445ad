import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { scratch } from './measure.mjs';

/** A root folder with 8 copies of the corpus's RX 6900 XT, or undefined without the corpus. */
export function stageEightGpus() {
  const corpus = process.env.GFXKIT_CORPUS;
  if (!corpus) return void console.log('Skipped: set GFXKIT_CORPUS to the corpus, to stage 8 GPUs.');
  const root = scratch();
  execFileSync(process.execPath, [
    join(corpus, '../tools/stage-capture.mjs'),
    join(corpus, 'sysfs/rx6900xt'),
    root,
    '--gpus',
    '8',
  ]);
  return root;
}

/** A command line that runs with the root's `sys` as /sys, which is the only place where AMD's programs look. */
export const overSys = (root, command) => [
  'unshare',
  '-rm',
  'sh',
  '-c',
  'mount --bind "$0/sys" /sys && exec "$@"',
  root,
  ...command,
];
