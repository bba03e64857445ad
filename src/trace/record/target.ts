import { type ChildProcess, type StdioOptions, spawn } from 'node:child_process';
import { closeSync, fstatSync, openSync, readFileSync, readSync, realpathSync } from 'node:fs';
import { basename } from 'node:path';
import type { Writable } from 'node:stream';
import { errorCause, MachineError } from '../../core/errors.js';
import { findProgram } from '../../io/find-program.js';
import { readStat } from './process-tree.js';

export interface Ending {
  code: number | null;
  signal: NodeJS.Signals | null;
}

const FORWARDED: NodeJS.Signals[] = ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGUSR1', 'SIGUSR2', 'SIGALRM'];

/** Calls `handle` in place of the default for each signal that a program should get. It returns a way to stop. */
export function catchSignals(handle: (signal: NodeJS.Signals) => void): () => void {
  for (const signal of FORWARDED) process.on(signal, handle);
  return () => {
    for (const signal of FORWARDED) process.off(signal, handle);
  };
}

/** Whether a program is Python, or a script for it. */
export function isPython(path: string): boolean {
  try {
    const [descriptor, head] = [openSync(path, 'r'), Buffer.alloc(256)];
    readSync(descriptor, head);
    closeSync(descriptor);
    return /^python/.test(basename(realpathSync(path))) || /^#!.*python/.test(head.toString());
  } catch {
    return false;
  }
}

function isOpen(descriptor: number): boolean {
  try {
    return fstatSync(descriptor).isSocket();
  } catch {
    return false;
  }
}

/** Node forgets that `nohup` had SIGHUP ignored, but `nohup` leaves another mark: an input that cannot be read. */
function isUnderNohup(): boolean {
  try {
    return /^flags:\s*\d*1$/m.test(readFileSync('/proc/self/fdinfo/0', 'utf8'));
  } catch {
    return false;
  }
}

/** A program that waits to start, so that the samplers can attach to its process first. */
export class HeldProgram {
  readonly pid: number;
  readonly ended: Promise<Ending>;
  private readonly child: ChildProcess;
  private readonly gate: Writable;

  constructor(command: string[], env: NodeJS.ProcessEnv) {
    const stdio: StdioOptions = ['inherit', 'inherit', 'inherit'];
    // MPICH and Slurm's PMI hand each rank a socket, which Node would close.
    const pmi = Number(env.PMI_FD);
    const gate = pmi === 3 ? 4 : 3;
    if (pmi > 2 && pmi < 4096 && isOpen(pmi)) stdio[pmi] = pmi;
    stdio[gate] = 'pipe';
    // Unlike dash, bash keeps exported functions such as `module`. In POSIX mode it reads no start-up file.
    const bash = findProgram('bash', ['/bin']);
    const script = [
      '-c',
      `${isUnderNohup() ? 'trap "" HUP; ' : ''}read -r _ <&${gate} && exec "$@" ${gate}<&-`,
      'gfxkit',
      ...command,
    ];
    this.child = spawn(bash ?? '/bin/sh', bash ? ['--posix', '--norc', ...script] : script, {
      env,
      stdio: Array.from(stdio, (each) => each ?? 'ignore'),
    });
    this.ended = new Promise((resolve, reject) => {
      this.child.on('exit', (code, signal) => resolve({ code, signal }));
      this.child.on('error', (error) => reject(new MachineError(`cannot start ${command[0]}: ${errorCause(error)}`)));
    });
    this.pid = this.child.pid ?? 0;
    this.gate = (this.child.stdio[gate] as Writable).on('error', () => {});
  }

  release(): void {
    this.gate.end('\n');
  }

  /** Ends it without running the program. */
  abandon(): void {
    this.gate.destroy();
  }

  /** A terminal sends its keys' signals to the program too, and a second Ctrl-C often means "do not clean up". */
  forward(signal: NodeJS.Signals): void {
    const fromTerminal = (signal === 'SIGINT' || signal === 'SIGQUIT') && readStat('/proc/self')?.inForeground;
    if (!fromTerminal) this.child.kill(signal);
  }
}
