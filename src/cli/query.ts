import type { Command } from 'commander';
import { InputError } from '../core/errors.js';
import type { Column } from '../core/report.js';
import { suggest } from '../core/suggest.js';
import { parseMilliseconds } from '../core/units.js';
import { FIELDS, isFieldName, unitOf } from '../device/fields/catalogue.js';
import type { GpuSample } from '../device/sampler.js';
import { selectGpus } from '../device/select.js';
import { toCsv } from '../io/csv-writer.js';
import { IDENTITY_FIELDS, type QueryField, queryColumn, queryRows } from '../terminal/device/query.js';
import { SIMULATED_LABEL } from '../terminal/device/status.js';
import { print, printLines } from '../terminal/print.js';
import { tableLines } from '../terminal/table.js';
import { findGpus, gpuOption, noteIfSimulated, openGpus, wakeOption } from './machine.js';
import { machineOptions } from './machine-options.js';
import { addExamples, addFormatOptions, type Format, type FormatOptions, formatOf, printJson } from './output.js';
import { wholeNumber } from './parse.js';

interface Options extends FormatOptions {
  fields?: string[];
  list?: boolean;
  gpu?: string[];
  loop?: number;
  count?: number;
  header: boolean;
  wake?: boolean;
}

const NAMES = [...Object.keys(IDENTITY_FIELDS), ...Object.keys(FIELDS)];
const RATE_WINDOW_MS = 100;

/** nvidia-smi's names. They are not taken as ours, since the units differ. */
const NVIDIA_NAMES = new Map([
  ['timestamp', 'time'],
  ['pci.bus_id', 'bdf'],
  ['utilization.gpu', 'gfx_activity_percent'],
  ['utilization.memory', 'memory_activity_percent'],
  ['memory.used', 'vram_used_bytes'],
  ['memory.free', 'vram_free_bytes'],
  ['memory.total', 'vram_total_bytes'],
  ['temperature.gpu', 'temperature_hotspot_c'],
  ['power.draw', 'power_w'],
  ['power.limit', 'power_cap_w'],
  ['clocks.sm', 'gfx_clock_mhz'],
  ['fan.speed', 'fan_percent'],
]);

function parseFields(words: readonly string[] = []): QueryField[] {
  const names = words.flatMap((word) => word.toLowerCase().split(/[\s,]+/)).filter(Boolean);
  const listing = '`gfxkit query --list` shows the fields.';
  if (names.length === 0) throw new InputError('name the fields, as in --fields index,power_w', listing);
  const unknown = names.find((name) => !NAMES.includes(name));
  if (unknown === undefined) return names as QueryField[];
  throw new InputError(
    `there is no field "${unknown}"`,
    suggest(NVIDIA_NAMES.get(unknown) ?? unknown, NAMES) ?? listing,
  );
}

function listFields(format: Format): void {
  const fields = [
    ...Object.entries(IDENTITY_FIELDS).map(([name, meaning]) => ({ name, meaning, sources: [] as string[] })),
    ...Object.entries(FIELDS).map(([name, { meaning, sources }]) => ({
      name,
      meaning,
      sources: sources.map(({ from }) => from),
    })),
  ].map((field) => ({ ...field, unit: unitOf(field.name) }));
  const columns: Column<(typeof fields)[number]>[] = [
    { key: 'name', title: 'Field', value: ({ name }) => name },
    { key: 'unit', title: 'Unit', value: ({ unit }) => unit },
    { key: 'meaning', title: 'Meaning', value: ({ meaning }) => meaning, minWidth: 20 },
  ];
  if (format === 'json') printJson({ fields });
  else if (format === 'csv') print(toCsv({ columns, rows: fields }));
  else printLines(tableLines({ columns, rows: fields }));
}

/** Prints each sample as it comes. In a loop, JSON is a line a sample and CSV has one header. */
function printer(names: QueryField[], options: Options, simulated: boolean) {
  const format = formatOf(options);
  const columns = names.map(queryColumn);
  let header = options.header;
  if (format === 'csv' || !header) noteIfSimulated({ simulated });
  return (gpus: GpuSample[], timeMs: number): void => {
    const rows = queryRows(gpus, timeMs, simulated);
    if (format === 'text' && header && simulated) printLines([SIMULATED_LABEL]);
    if (format === 'json') {
      const keys = ['index', 'bdf', ...names.filter((name) => !isFieldName(name)), 'metrics', 'unavailable'];
      const chosen = rows.map((row) => Object.fromEntries(Object.entries(row).filter(([key]) => keys.includes(key))));
      printJson({ simulated, time: new Date(timeMs).toISOString(), gpus: chosen }, options.loop === undefined ? 2 : 0);
    } else if (format === 'csv') print(toCsv({ columns, rows }, header));
    else printLines(tableLines({ columns, rows }, Number.POSITIVE_INFINITY).slice(header ? 0 : 1));
    header = false;
  };
}

async function run(options: Options, command: Command): Promise<void> {
  if (options.list) return listFields(formatOf(options));
  const names = parseFields(options.fields);
  if (options.count && options.loop === undefined) throw new InputError('--count needs --loop');
  const fields = names.filter(isFieldName);
  const { wake, loop: intervalMs } = options;
  const monitor = await (intervalMs === undefined ? openGpus : findGpus)(command);
  const gpus = selectGpus(monitor.gpus, options.gpu).map(({ index }) => index);
  const show = printer(names, options, monitor.host.simulated);
  if (intervalMs === undefined) {
    return show(monitor.sample({ fields, gpus, wake, windowMs: RATE_WINDOW_MS }), monitor.host.wallTime());
  }
  const { watchFrames } = await import('../device/watch.js');
  const watched = { ...machineOptions(command), intervalMs, fields, wake, steadyForMs: 0, gpus: options.gpu && gpus };
  let left = options.count ?? Number.POSITIVE_INFINITY;
  for await (const frame of watchFrames(watched)) {
    show(frame.gpus, frame.time_ms);
    if (--left === 0) break;
  }
}

export function define(command: Command): void {
  addFormatOptions(command)
    .description('Print chosen fields of each GPU, once or in a loop. Only the files that they need are read.')
    .option('-f, --fields <names...>', 'the fields, with commas or spaces between')
    .option('--list', 'list every field, with its unit and meaning')
    .addOption(gpuOption())
    .option('-l, --loop <interval>', 'repeat at this interval, such as 1s or 100ms', parseMilliseconds)
    .option('-n, --count <samples>', 'end the loop after this many samples', wholeNumber(1))
    .option('--no-header', 'leave out the header line')
    .addOption(wakeOption())
    .action(run);
  addExamples(command, {
    'query --fields index,name,power_w,vram_used_bytes': 'a table',
    'query --fields time,index,power_w --loop 1s --format csv': 'a log of power',
    'query --fields vram_free_bytes -g 0 --format csv --no-header': 'one number, for a script',
  });
}
