import type { Host } from '../../host/host.js';
import { parseInteger, textOf } from '../../host/text.js';

const MAX_COMMAND_LENGTH = 4096;
/** Counted from the first field after the name in /proc/PID/stat. */
const START_TIME_FIELD = 19;

export interface ProcessIdentity {
  name: string | null;
  command: string | null;
  uid: number | null;
  user: string | null;
  /** The first 12 digits of a Docker, Podman, containerd or CRI-O id, or an LXC name. */
  container: string | null;
  /** Clock ticks from boot. With the pid, it tells a process from a later one that reuses the number. */
  start_ticks: number | null;
}

export const UNKNOWN_PROCESS: ProcessIdentity = {
  name: null,
  command: null,
  uid: null,
  user: null,
  container: null,
  start_ticks: null,
};

const procText = (host: Host, pid: number, file: string): string => textOf(host, `/proc/${pid}/${file}`);

export function startTicksIn(stat: string): number | null {
  // The name in parentheses may hold anything, parentheses included.
  return parseInteger(stat.slice(stat.lastIndexOf(')') + 2).split(' ')[START_TIME_FIELD]) ?? null;
}

export const startTicks = (host: Host, pid: number): number | null => startTicksIn(procText(host, pid, 'stat'));

export function containerIn(cgroup: string): string | null {
  return (
    /[/-]([\da-f]{12})[\da-f]{52}(?![\da-f])/.exec(cgroup)?.[1] ??
    /\/lxc(?:\.payload)?[./]([^/\n]+)/.exec(cgroup)?.[1] ??
    null
  );
}

/** User names by id, from /etc/passwd. Users from a directory service are not there, and show as their number. */
export function readUsers(host: Host): Map<number, string> {
  const rows = textOf(host, '/etc/passwd').split('\n');
  return new Map(
    rows
      .map((row) => row.split(':'))
      .map(([name = '', , uid]): [number, string] => [Number(uid), name])
      .reverse(),
  );
}

export function readIdentity(host: Host, pid: number, users: ReadonlyMap<number, string>): ProcessIdentity {
  const command = procText(host, pid, 'cmdline').slice(0, MAX_COMMAND_LENGTH).replaceAll('\0', ' ');
  const status = procText(host, pid, 'status');
  const name = procText(host, pid, 'comm') || /^Name:\t(.*)$/m.exec(status)?.[1] || null;
  const uid = parseInteger(/^Uid:\s+(\d+)/m.exec(status)?.[1]) ?? null;
  return {
    name,
    command: command || name,
    uid,
    user: uid === null ? null : (users.get(uid) ?? String(uid)),
    container: containerIn(procText(host, pid, 'cgroup')),
    start_ticks: startTicks(host, pid),
  };
}
