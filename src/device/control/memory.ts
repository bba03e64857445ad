import { formatBytes } from '../../core/units.js';
import type { Host } from '../../host/host.js';
import { namesIn, readInteger, textOf } from '../../host/text.js';
import { type Choice, parseChoices } from '../parse/choices.js';
import { type Action, Refusal } from './action.js';
import type { Target } from './target.js';

export const GTT_PAGE_BYTES = 4096;
const MIN_GTT_BYTES = 2 ** 28;
const MODPROBE = '/etc/modprobe.d';
/** Of several files that set an option, the last by name wins. */
const GTT_FILE = `${MODPROBE}/zz-gfxkit-gtt.conf`;
/** AMD's packaged driver brings its own copy of the module. */
const TTM_MODULES = ['amdttm', 'amd_ttm', 'ttm'];
const AFTER_REBOOT =
  'it takes effect once the initramfs is rebuilt (`update-initramfs -u` or `dracut -f`) and the machine rebooted';

/** The size in an option's name, such as "High (32 GB)". */
function bytesOf({ name }: Choice): number | undefined {
  const [, size, unit] = /(\d+) ?([MG])B/.exec(name) ?? [];
  return size ? Number(size) * 2 ** (unit === 'G' ? 30 : 20) : undefined;
}

/** `wanted` is one of the firmware's options, by its number or its size. */
export function setCarveout(target: Target, wanted: { index: number } | { bytes: number }): Action {
  const options = target.parsed('uma/carveout_options', parseChoices);
  const option = options.find((each) =>
    'index' in wanted ? each.index === wanted.index : bytesOf(each) === wanted.bytes,
  );
  if (!option) {
    const offered = options.map(({ index, name }) => `${index}: ${name}`).join(', ');
    throw new Refusal('invalid', `the carve-out must be one that the firmware offers: ${offered}`);
  }
  return {
    summary: `set the VRAM carve-out to ${option.name.replace(/^\((.*)\)$/, '$1')}`,
    ...target.store('uma/carveout', option.index),
    hazard: 'the carve-out is stored in the firmware, and its memory is lost to the operating system',
    pending: () => 'it takes effect at the next boot',
  };
}

function configuredPages(host: Host, file: string): number | undefined {
  const pages = /^options\s+(?:amd[_-]?)?ttm\s.*\bpages_limit=(\d+)/m.exec(textOf(host, file))?.[1];
  return pages === undefined ? undefined : Number(pages);
}

const configurations = (host: Host): string[] =>
  namesIn(host, MODPROBE)
    .sort()
    .map((name) => `${MODPROBE}/${name}`)
    .filter((file) => file.endsWith('.conf') && configuredPages(host, file) !== undefined);

/** How much system memory the GPUs may map: now, and as configured for the next boot. */
export function readGtt(host: Host): { module: string; pages: number; configuredPages?: number } | undefined {
  for (const module of TTM_MODULES) {
    const pages = readInteger(host, `/sys/module/${module}/parameters/pages_limit`);
    const last = configurations(host).at(-1);
    if (pages !== undefined) return { module, pages, configuredPages: last ? configuredPages(host, last) : undefined };
  }
  return undefined;
}

function requireNoOverride(host: Host): void {
  const argument = /\S*(ttm\.pages_limit|amdgpu\.gttsize)=\S+/.exec(textOf(host, '/proc/cmdline'))?.[0];
  if (argument) throw new Refusal('read_only', `the kernel's command line fixes the GTT size, with ${argument}`);
}

export function setGtt(host: Host, bytes: number): Action {
  const gtt = readGtt(host);
  const systemBytes = Number(/^MemTotal:\s+(\d+) kB/m.exec(textOf(host, '/proc/meminfo'))?.[1]) * 1024;
  if (!gtt) throw new Refusal('unsupported', 'not supported: no ttm module is loaded');
  if (!systemBytes) throw new Refusal('unsupported', 'not supported: /proc/meminfo does not give the size of memory');
  if (!(bytes >= MIN_GTT_BYTES && bytes <= systemBytes)) {
    throw new Refusal(
      'invalid',
      `the GTT size must be from ${formatBytes(MIN_GTT_BYTES)} to ${formatBytes(systemBytes)}`,
    );
  }
  requireNoOverride(host);
  const pages = Math.floor(bytes / GTT_PAGE_BYTES);
  return {
    summary: `set the GTT size to ${formatBytes(bytes)}`,
    steps: [{ verb: 'replace', path: GTT_FILE, text: `options ${gtt.module} pages_limit=${pages}` }],
    hazard: 'a large GTT lets GPU programs take the memory that the system needs',
    differs: () =>
      readGtt(host)?.configuredPages === pages ? undefined : `the size in ${configurations(host).at(-1)}`,
    pending: () => AFTER_REBOOT,
  };
}

export function resetGtt(host: Host): Action {
  requireNoOverride(host);
  const files = configurations(host);
  const foreign = files.find((file) => file !== GTT_FILE);
  if (!files.includes(GTT_FILE)) {
    if (foreign) throw new Refusal('read_only', `${foreign} sets the GTT size, and gfxkit did not write it`);
    return { summary: "reset the GTT size to the kernel's default", steps: [] };
  }
  return {
    summary: `reset the GTT size to ${foreign ? `that in ${foreign}` : "the kernel's default"}`,
    steps: [{ verb: 'remove', path: GTT_FILE, text: '' }],
    differs: () => (configurations(host).includes(GTT_FILE) ? GTT_FILE : undefined),
    pending: () => AFTER_REBOOT,
  };
}
