import { join } from 'node:path';
import { isMissing } from '../../core/reading.js';
import { type CperRecord, parseCper, readCper } from '../../device/cper.js';
import type { KfdEvent } from '../../device/kfd-events.js';
import { openFolder, readSmallFile, removeFile, writeNewFile } from '../../io/user-files.js';
import { note } from '../../terminal/print.js';
import { choice, integer } from '../argparse.js';
import { followEvents, untilQuit } from '../follow.js';
import { AmdSmiError, type Context, EXIT, type Subcommand } from './command.js';
import { cellText, jsonText, records, type Tree, type Value } from './report.js';

const FOLLOW_EVERY_MS = 1000;
const SEVERITIES = {
  'nonfatal-uncorrected': ['non_fatal_uncorrected'],
  'nonfatal-corrected': ['non_fatal_corrected'],
  nonfatal: ['non_fatal_uncorrected', 'non_fatal_corrected'],
  fatal: ['fatal'],
  all: ['non_fatal_uncorrected', 'non_fatal_corrected', 'fatal', 'unknown'],
};
const RECORD_FILE = /^(?:fatal|corrected|uncorrected|boot|unknown)-(\d+)\.cper$/;

/** The parts of the events that have a number in hex and then a word. */
const MESSAGE_PARTS: Record<string, [string, string]> = {
  VMFAULT: ['pid', 'task name'],
  PROCESS_START: ['pid', 'task name'],
  PROCESS_END: ['pid', 'task name'],
  GPU_PRE_RESET: ['reset sequence number', 'reset cause'],
  GPU_POST_RESET: ['reset sequence number', 'reset cause'],
};

function messageOf({ name, message }: KfdEvent): Value {
  const [first, second] = MESSAGE_PARTS[name] ?? [];
  const [, number, word] = /^([\da-f]+)[: ]?(.*)/.exec(message) ?? [];
  return first && second && number ? { [first]: Number.parseInt(number, 16), [second]: word || undefined } : message;
}

export const event: Subcommand = {
  flags: {},
  async run({ devices, output, monitor }) {
    await followEvents(
      devices,
      () => note('EVENT LISTENING:\n\nPress q and hit ENTER when you want to stop.'),
      ({ id }, each) => {
        const message = output.format === 'csv' ? each.message : messageOf(each);
        output.report(
          records([{ gpu: id, timestamp: Math.floor(monitor.host.wallTime() / 1000), event: each.name, message }]),
          true,
        );
      },
    );
    return undefined;
  },
};

const headerOf = (record: CperRecord): Tree => ({
  error_severity: record.severity,
  notify_type: record.notification,
  timestamp: record.time,
  signature: 'CPER',
  revision: record.revision,
  signature_end: '0xffffffff',
  sec_cnt: record.sections,
  record_length: record.bytes.length,
  platform_id: record.platform,
  creator_id: record.creator,
  record_id: record.id,
  flags: record.flags,
  persistence_info: record.persistence,
});

/** Saves records beside the earlier ones, each with its header as JSON. Past `limit`, the oldest go. */
function keeperOf(folder: string, limit: number): (record: CperRecord) => string {
  const numberOf = (name: string | undefined): number => Number(RECORD_FILE.exec(name ?? '')?.[1] ?? 0);
  const kept = openFolder(folder)
    .filter((name) => RECORD_FILE.test(name))
    .sort((a, b) => numberOf(a) - numberOf(b));
  const pathsOf = (name: string) => [join(folder, name), join(folder, name.replace(/cper$/, 'json'))] as const;
  return (record) => {
    const kind = record.notification === 'BOOT' ? 'boot' : record.severity.replace('non_fatal_', '');
    const name = `${kind}-${numberOf(kept.at(-1)) + 1}.cper`;
    const [bytes, header] = pathsOf(name);
    writeNewFile(bytes, record.bytes);
    writeNewFile(header, jsonText(headerOf(record), 2));
    kept.push(name);
    for (const old of kept.splice(0, kept.length - limit)) pathsOf(old).forEach(removeFile);
    return name;
  };
}

function readAll({ devices, monitor }: Context): { gpu: number; record: CperRecord }[] {
  const rings = devices
    .filter(({ id, gpu }) => devices.find((first) => first.gpu === gpu)?.id === id)
    .map((device) => ({ gpu: device.id, ring: readCper(monitor.host, device.gpu) }));
  const [reason] = rings.map(({ ring }) => ring).filter(isMissing);
  if (reason && (reason.code !== 'ENOENT' || rings.every(({ ring }) => isMissing(ring)))) {
    const status = reason.code === 'EACCES' || reason.code === 'EPERM' ? EXIT.needsRoot : EXIT.unsupportedCommand;
    throw new AmdSmiError(status, `CPER records need root, debugfs and an MI300 or later: ${reason.reason}.`);
  }
  return rings.flatMap(({ gpu, ring }) => (isMissing(ring) ? [] : ring.map((record) => ({ gpu, record }))));
}

async function showRecords(context: Context): Promise<undefined> {
  const { given, output } = context;
  const severities = (given.get('severity') ?? ['all']).flatMap((word) => choice(word, SEVERITIES));
  const [[folder], [limit = Number.POSITIVE_INFINITY]] = [
    given.get('folder') ?? [],
    given.get('file-limit')?.map(integer) ?? [],
  ];
  if (limit === 0) throw new AmdSmiError(EXIT.badValue, 'The file limit must be 1 or more.');
  const keep = folder === undefined ? undefined : keeperOf(folder, limit);
  const line = (cells: Value[]): string =>
    cells
      .map((cell, at) => cellText(cell).padEnd([21, 8, 23, 21][at] ?? 0))
      .join('')
      .trimEnd();
  let seen: Set<string> | undefined;
  const step = (): void => {
    const all = readAll(context).map((each) => ({
      ...each,
      key: `${each.gpu} ${each.record.bytes.toString('base64')}`,
    }));
    const fresh = all.filter(({ key, record }) => !seen?.has(key) && severities.includes(record.severity));
    const rows = fresh.map(({ gpu, record }) => ({
      timestamp: record.time,
      gpu,
      severity: record.severity.toUpperCase().replace('NON_FATAL_', 'NONFATAL-'),
      file_name: keep?.(record),
      afids: record.afids,
    }));
    const heading = seen ? [] : [line(['timestamp', 'gpu_id', 'severity', 'file_name', 'list of afids'])];
    const text = () => [...heading, ...rows.map((row) => line(Object.values({ ...row, afids: row.afids.join(' ') })))];
    if (!seen || rows.length > 0) output.report({ ...records(rows), text }, given.has('follow'));
    seen = new Set(all.map(({ key }) => key));
  };
  if (given.has('follow')) await untilQuit(FOLLOW_EVERY_MS, step);
  else step();
  return undefined;
}

export const ras: Subcommand = {
  flags: {
    '--cper': { help: "list the driver's error records" },
    '--severity': { help: `only these: ${Object.keys(SEVERITIES).join(', ')}`, takes: 'SEVERITY ...' },
    '--folder': { help: 'save each record in this folder', takes: 'FOLDER' },
    '--file-limit': { help: 'keep only so many records there', takes: 'COUNT' },
    '--follow': { help: 'wait for more records' },
    '--afid': { help: "print a saved record's AMD field ids" },
    '--cper-file': { help: 'the saved record', takes: 'FILE' },
  },
  run(context) {
    const { given } = context;
    const [file] = given.get('cper-file') ?? [];
    if (given.has('cper')) return showRecords(context);
    if (!given.has('afid') || file === undefined)
      throw new AmdSmiError(EXIT.nothingAsked, "Command 'ras' needs --cper, or --afid with --cper-file.");
    const found = parseCper(readSmallFile(file));
    if (found.length === 0) throw new AmdSmiError(EXIT.badPath, `${file}: not a CPER record.`);
    const afids = found.flatMap((record) => record.afids);
    return { ...records([{ cper_file: file, afids }]), text: () => [afids.join(' ') || cellText(undefined)] };
  },
};
