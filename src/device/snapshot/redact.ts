import { splitPath } from '../../host/resolve-path.js';
import type { Snapshot, SnapshotContent, SnapshotEntry } from '../../host/snapshot-format.js';
import { driverRecords } from '../kernel-log/redact.js';
import { containerIn, startTicksIn } from '../processes/identity.js';
import { type Paths, realPathIn, withoutBystanders } from './bystanders.js';
import { type KnownNames, nameReplacer } from './names-in-text.js';
import { Pseudonyms } from './pseudonyms.js';

const FIRST_PERSON_ID = 1000;
/** These hold the kernel's own words, where a user called "power" must change nothing. */
const OF_THE_KERNEL = /^\/(sys|dev)(\/|$)/;
export const USER_VARIABLES = ['USER', 'LOGNAME', 'SUDO_USER'];
export const HOST_FILES = ['/proc/sys/kernel/hostname', '/etc/hostname'];

type Replacer = ReturnType<typeof nameReplacer>;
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

const textAt = (paths: Paths, path: string): string => textOf(paths[realPathIn(paths, path)]?.content) ?? '';

/** Users from a directory service are not in /etc/passwd, so the environment and the groups are asked too. */
function knownNames({ paths, env }: Snapshot): KnownNames {
  const accounts = rowsOf(textAt(paths, '/etc/passwd'));
  const isService = (name: string): boolean =>
    accounts.some(([each, , uid]) => each === name && Number(uid) < FIRST_PERSON_ID);
  const people = [
    ...accounts.map(([name = '']) => name),
    ...rowsOf(textAt(paths, '/etc/group')).flatMap(([, , , members = '']) => members.split(',')),
    ...USER_VARIABLES.map((name) => env[name] ?? ''),
    env.HOME?.split('/').findLast(Boolean) ?? '',
  ];
  return {
    people: people.filter((name) => !isService(name)),
    hosts: HOST_FILES.map((path) => textAt(paths, path).trim()),
    public: textAt(paths, '/etc/os-release').match(/(?<=^(?:ID|DEFAULT_HOSTNAME)="?)[\w-]+/gm) ?? [],
  };
}

function rewritesFor(paths: Paths, names: Pseudonyms, withoutNames: Replacer): [RegExp | string, Rewrite][] {
  const statuses = Object.entries(paths).filter(([path]) => /^\/proc\/\w+\/status$/.test(path));
  const uids = statuses.map(([, { content }]) => /^Uid:\s+(\d+)/m.exec(textOf(content) ?? '')?.[1]);
  // A program may put its arguments in its name.
  const programName = (title: string): string => withoutNames(title.trim().split(' ')[0] ?? '', true);
  const program = (path: string): string => programName(textAt(paths, `${splitPath(path)[0]}/comm`));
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
    [/^\/dev\/kmsg$/, (text) => driverRecords(text, programName)],
    ...HOST_FILES.map((path): [string, Rewrite] => [realPathIn(paths, path), (text) => `${names.host(text.trim())}\n`]),
    [
      realPathIn(paths, '/etc/passwd'),
      (text) =>
        asRows(
          rowsOf(text)
            .filter(([, , uid]) => uids.includes(uid))
            .map(account),
        ),
    ],
    [realPathIn(paths, '/etc/group'), (text) => asRows(rowsOf(text).map(group))],
    [/\/pyvenv\.cfg$/, (text) => withoutNames(keepLines(text, (line) => /^(home|version|include-system)/.test(line)))],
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
  const withoutNames = nameReplacer(knownNames(snapshot), names);
  const rewrites = rewritesFor(kept, names, withoutNames);
  const renamed = (path: string): string =>
    OF_THE_KERNEL.test(path) || path.startsWith('/proc/') ? path : withoutNames(path);

  const entries = Object.entries(kept).map(([path, entry]): [string, SnapshotEntry] => {
    const isOfTheKernel = OF_THE_KERNEL.test(path);
    const rewrite: Rewrite | undefined =
      rewrites.find(([where]) => (typeof where === 'string' ? where === path : where.test(path)))?.[1] ??
      (isOfTheKernel ? undefined : (text) => withoutNames(text));
    const clean = (content: SnapshotContent | undefined): SnapshotContent | undefined => {
      const text = textOf(content);
      return rewrite && text !== undefined ? { text: rewrite(text, path) } : content;
    };
    const listing = entry.names?.map((name) => splitPath(renamed(`${path}/${name}`))[1]);
    const link = entry.link && (isOfTheKernel ? entry.link : renamed(entry.link));
    return [
      renamed(path),
      { ...entry, link, names: listing, content: clean(entry.content), later: clean(entry.later) },
    ];
  });
  const variables = Object.entries(snapshot.env).map(([name, value]) => [
    name,
    USER_VARIABLES.includes(name)
      ? names.user(value)
      : withoutNames(value).replace(/(?<=GPU-)[\da-f]+/gi, (prefix) => names.idPrefix(prefix)),
  ]);
  return { ...snapshot, env: Object.fromEntries(variables), paths: Object.fromEntries(entries) };
}
