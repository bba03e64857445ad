import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { BIN, cleanEnv } from '../../support/cli.js';
import { scratch } from '../../support/scratch.js';

/** A shell loop that stays busy, and one that waits, until a file appears. */
export const busyUntil = (file) => `while [ ! -e ${file} ]; do :; done`;
export const idleUntil = (file) => `while [ ! -e ${file} ]; do sleep 0.05; done`;

/** A program that uses this much CPU time, however loaded the machine is. */
export const burn = (ms) => [
  process.execPath,
  '-e',
  `while (process.cpuUsage().user < ${ms * 1000}) for (let i = 0; i < 1e6; i++);`,
];

/** Starts a program in a process group of its own, which is killed after the test. */
export function start([program, ...args], { cwd, env = {} }) {
  const child = spawn(program, args, { cwd, env: cleanEnv(env), detached: true, stdio: 'ignore' });
  const killGroup = () => process.kill(-child.pid, 'SIGKILL');
  onTestFinished(() => {
    if (child.exitCode === null && child.signalCode === null) killGroup();
  });
  return { child, killGroup, ended: once(child, 'exit') };
}

export const startRecord = (args, options) => start([process.execPath, BIN, 'record', ...args], options);

export const until = (holds) => expect.poll(holds, { timeout: 45_000, interval: 50 }).toBeTruthy();
export const occurrences = (path, text) => (existsSync(path) ? readFileSync(path, 'utf8').split(text).length - 1 : 0);

/** A folder for the PATH with a stand-in program in it. */
export function standIn(name, script) {
  const folder = scratch({ [name]: `#!/bin/sh\n${script}` });
  chmodSync(join(folder, name), 0o755);
  return `${folder}:${process.env.PATH}`;
}

/** A stand-in for rocprofv3. It knows the flags in `help`, runs `write` with its folder in $out, and becomes the program. */
export const rocprofv3 = (help, write) =>
  standIn(
    'rocprofv3',
    `[ "$1" = --help ] && { echo "${help}"; exit; }
     echo "$@" > arguments
     while [ $# -gt 0 ] && [ "$1" != -- ]; do [ "$1" = -d ] && out=$2; shift; done
     [ $# -gt 0 ] || read -r enter
     ${write}
     [ $# -gt 0 ] && shift && exec "$@"
     exit 0`,
  );
