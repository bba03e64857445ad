import { COMMON_NAMES } from '../core/common-names.js';
import type { Host } from '../host/host.js';
import { textOf } from '../host/text.js';

const PATTERNS: [RegExp, string][] = [
  [/(\/(?:home|Users|users)\/|[A-Z]:\\Users\\)[^/\\\s:"']+/g, '$1USER'],
  [/(\w+:\/\/)[^/\s@]+@/g, '$1'],
  [/\b((?:\w*(?:token|secret|password|passwd|api_?key)\w*)\s*[=:]\s*|Bearer )\S+/gi, '$1REDACTED'],
  [/\b(hf_|gh[pousr]_|sk-)[\w-]{16,}/g, 'REDACTED'],
  [/\b[\w.+-]+@[a-z][\w-]*(\.[a-z][\w-]*)+/gi, 'EMAIL'],
  [/\bGPU-[\da-f]{8,}|\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b/gi, 'UUID'],
  [/\b([\da-f]{2}:){5}[\da-f]{2}\b/gi, 'MAC'],
  [/(?<![\w.-])(10\.\d{1,3}|172\.\d\d|192\.168)\.\d{1,3}\.\d{1,3}(?![\w.+-]*[\w])/g, 'ADDRESS'],
  // RCCL starts each line with the host's name, and syslog puts it before "kernel:".
  [/[\w.-]+(?=:\d+:\d+ \[\d+\])|(?<=\d:\d\d\S* )[\w.-]+(?= kernel:)/g, 'HOST'],
];

/** Takes the names of a machine and its user, home folders, addresses and secrets out of a text. */
export function redactorFor(host: Host): (text: string) => string {
  const home = host.env.HOME?.replace(/\/+$/, '');
  const hostName = textOf(host, '/proc/sys/kernel/hostname') || textOf(host, '/etc/hostname');
  const names = [
    [hostName, 'HOST'],
    [hostName.split('.')[0], 'HOST'],
    [host.env.USER, 'USER'],
    [home?.split('/').at(-1), 'USER'],
  ] as const;
  const own = names.flatMap(([name, label]): [RegExp, string][] =>
    name && /^[\w.-]{2,}$/.test(name) && !COMMON_NAMES.test(name)
      ? [[new RegExp(`(?<![a-z\\d])${name.replaceAll('.', '\\.')}(?![a-z\\d])`, 'gi'), label]]
      : [],
  );
  return (text) => [...PATTERNS, ...own].reduce((result, [pattern, label]) => result.replace(pattern, label), text);
}
