import { existsSync, openSync } from 'node:fs';
import { join, resolve } from 'node:path';

const SYSTEM_DIR = '/var/lib/gfxkit';
/** Linux cuts the path of a socket short at 108 bytes. */
const MAX_SOCKET_PATH = 100;

export const FILES = {
  jobs: 'jobs.db',
  history: 'history.db',
  socket: 'agent.sock',
  rdcSocket: 'rdc.sock',
  /** Where the agent listens, for a user who may not open its socket. */
  address: 'agent.json',
  cooldowns: 'cooldowns.json',
  queue: 'queue',
} as const;

/** Where this user's agent keeps its data. */
export function defaultDataDir(): string {
  const { GFXKIT_DATA_DIR, XDG_STATE_HOME, HOME = '/' } = process.env;
  if (GFXKIT_DATA_DIR) return GFXKIT_DATA_DIR;
  return process.getuid?.() === 0 ? SYSTEM_DIR : join(XDG_STATE_HOME || join(HOME, '.local/state'), 'gfxkit');
}

/** The data of the agent that a command means: this user's own, or else the machine's. */
export function findDataDir(named: string | undefined): string {
  const own = named ?? defaultDataDir();
  return named || process.env.GFXKIT_DATA_DIR || existsSync(join(own, FILES.jobs)) ? own : SYSTEM_DIR;
}

/** A name by which to bind or reach a socket in the folder, however deep the folder is. */
export function socketPath(folder: string, name: string): string {
  const path = resolve(folder, name);
  if (Buffer.byteLength(path) <= MAX_SOCKET_PATH || !existsSync(folder)) return path;
  return `/proc/self/fd/${openSync(folder, 'r')}/${name}`;
}
