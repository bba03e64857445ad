import { splitPath } from '../../host/resolve-path.js';
import type { Snapshot, SnapshotContent, SnapshotEntry } from '../../host/snapshot-format.js';
import { driverRecords } from '../kernel-log/redact.js';
import { containerIn, startTicksIn } from '../processes/identity.js';
import { Pseudonyms } from './pseudonyms.js';

const FIRST_PERSON_ID = 1000;
const PROCESS = /^\/proc\/(\d+)(\/|$)/;
const GPU_DEVICE = /^\/dev\/(dri\/|kfd$)/;

type Paths = Snapshot['paths'];
type Rewrite = (text: string, path: string) => string;

function textOf(content: SnapshotContent | undefined): string | undefined {
  if (!content || 'error' in content) return undefined;
  return 'text' in content ? content.text : Buffer.from(content.base64, 'base64').toString();
}

const rowsOf = (text = ''): string[][] =>
  text
    .split('\n')
    .filter(Boolean)
    .map((row) => row.split(':'));
const asRows = (rows: string[][]): string => rows.map((row) => `${row.join(':')}\n`).join('');
const keepLines = (text: string, keep: (line: string) => boolean): string => text.split('\n').filter(keep).join('\n');

/** Looking for GPU processes walks all of them, and every file that each has open. Only the finds are kept. */
function withoutBystanders(paths: Paths): Paths {
  const isKept = ([path, { link }]: [string, SnapshotEntry]): boolean =>
    !/^\/proc\/\d+\/fd\//.test(path) || GPU_DEVICE.test(link ?? '');
  const entries = Object.entries(paths).filter(isKept);
  const pids = new Set(entries.filter(([path]) => !path.endsWith('/fd')).map(([path]) => PROCESS.exec(path)?.[1]));
  pids.add(undefined);
  const kept = Object.fromEntries(entries.filter(([path]) => pids.has(PROCESS.exec(path)?.[1])));
  for (const [path, entry] of Object.entries(kept)) {
    if (path === '/proc') entry.names &&= entry.names.filter((name) => pids.has(name));
    if (PROCESS.test(path)) entry.names &&= entry.names.filter((name) => `${path}/${name}` in kept);
  }
  return kept;
}

function rewritesFor(paths: Paths, names: Pseudonyms): [RegExp, Rewrite][] {
  const accounts = rowsOf(textOf(paths['/etc/passwd']?.content));
  const people = accounts.filter(([, , uid]) => Number(uid) >= FIRST_PERSON_ID).map(([name = '']) => name);
  const statuses = Object.entries(paths).filter(([path]) => /^\/proc\/\w+\/status$/.test(path));
  const uids = statuses.map(([, { content }]) => /^Uid:\s+(\d+)/m.exec(textOf(content) ?? '')?.[1]);
  const withoutPeople = (text: string): string =>
    people.reduce(
      (name, person) => (person.length > 2 ? name.replaceAll(person, () => names.user(person)) : name),
      text,
    );
  const program = (path: string): string =>
    withoutPeople(textOf(paths[`${splitPath(path)[0]}/comm`]?.content)?.trim() ?? '');
  const account = ([name = '', , uid = '', gid = '']: string[]): string[] => [
    names.user(name),
    'x',
    uid,
    gid,
    '',
    '',
    '',
  ];
  const group = ([name = '', , gid = '', members = '']: string[]): string[] => [
    Number(gid) >= FIRST_PERSON_ID && !['render', 'video'].includes(name) ? names.user(name) : name,
    'x',
    gid,
    members.replace(/[^,]+/g, (member) => names.user(member)),
  ];
  const cgroup = (container: string | null): string =>
    `0::/${container ? `docker-${names.digest(container, 64)}.scope` : ''}\n`;
  return [
    [/\/unique_id$/, (text) => text.replace(/[\da-f]+/gi, (id) => names.hexId(id))],
    [/\/serial_number$/, (text) => text.replace(/[^\0\n]+/, (serial) => names.digest(serial, 12))],
    [/\/properties$/, (text) => text.replace(/(?<=^(?:unique|hive)_id )\d+/gm, (id) => names.decimalId(id))],
    [/^\/dev\/kmsg$/, (text) => driverRecords(text, withoutPeople)],
    [/\/hostname$/, (text) => `host-${names.digest(text.trim(), 6)}\n`],
    [/^\/etc\/passwd$/, () => asRows(accounts.filter(([, , uid]) => uids.includes(uid)).map(account))],
    [/^\/etc\/group$/, (text) => asRows(rowsOf(text).map(group))],
    [/^\/proc\/\d+\/(cmdline|comm)$/, (_, path) => program(path)],
    [/^\/proc\/\w+\/status$/, (text) => keepLines(text, (line) => /^(Uid|Gid|Groups|CapEff):/.test(line))],
    [/^\/proc\/\d+\/stat$/, (text) => `0 () S ${'0 '.repeat(18)}${startTicksIn(text)}\n`],
    [/^\/proc\/\w+\/cgroup$/, (text) => cgroup(containerIn(text))],
    [/^\/proc\/\d+\/fdinfo\//, (text) => keepLines(text, (line) => !line.startsWith('drm-client-name'))],
  ];
}

/** Replaces serial numbers and the names of users, hosts and containers, and drops command arguments. */
export function redact(snapshot: Snapshot): Snapshot {
  const names = new Pseudonyms();
  const kept = withoutBystanders(snapshot.paths);
  const rewrites = rewritesFor(kept, names);
  const inHomes = (text: string): string =>
    text.replace(/(?<=\/(?:home|[Uu]sers)\/)[^/\s:'"]+/g, (name) => names.user(name));

  const entries = Object.entries(kept).map(([path, entry]): [string, SnapshotEntry] => {
    const rewrite = rewrites.find(([pattern]) => pattern.test(path))?.[1];
    const clean = (content: SnapshotContent | undefined): SnapshotContent | undefined => {
      const text = textOf(content);
      if (rewrite && text !== undefined) return { text: rewrite(text, path) };
      return content && 'text' in content ? { text: inHomes(content.text) } : content;
    };
    const listing = entry.names?.map((name) => splitPath(inHomes(`${path}/${name}`))[1]);
    const link = entry.link && inHomes(entry.link);
    return [
      inHomes(path),
      { ...entry, link, names: listing, content: clean(entry.content), later: clean(entry.later) },
    ];
  });
  const variables = Object.entries(snapshot.env).map(([name, value]) => [
    name,
    /^(USER|LOGNAME|SUDO_USER)$/.test(name)
      ? names.user(value)
      : inHomes(value).replace(/(?<=GPU-)[\da-f]+/gi, (prefix) => names.idPrefix(prefix)),
  ]);
  return { ...snapshot, env: Object.fromEntries(variables), paths: Object.fromEntries(entries) };
}
