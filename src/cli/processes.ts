import type { Command } from 'commander';
import { plural } from '../core/units.js';
import { ProcessTracker } from '../device/processes/tracker.js';
import { selectGpus } from '../device/select.js';
import { toCsv } from '../io/csv-writer.js';
import { PROCESS_COLUMNS, usefulProcessColumns } from '../terminal/device/processes.js';
import { titled } from '../terminal/device/status.js';
import { print, printLines } from '../terminal/print.js';
import { tableLines } from '../terminal/table.js';
import { gpuOption, noteIfSimulated, openGpus } from './machine.js';
import { addExamples, addFormatOptions, type FormatOptions, formatOf, printJson } from './output.js';

const ENGINE_WINDOW_MS = 100;

async function run(options: FormatOptions & { gpu?: string[] }, command: Command): Promise<void> {
  const monitor = await openGpus(command);
  const { host } = monitor;
  const { simulated } = host;
  const chosen = selectGpus(monitor.gpus, options.gpu);
  const gpus = monitor.sample({ fields: [] });
  const tracker = new ProcessTracker(host);
  let all = tracker.list(gpus);
  if (all.some(({ engine_ns }) => Object.values(engine_ns ?? {}).some(Boolean))) {
    host.sleep(ENGINE_WINDOW_MS);
    all = tracker.list(gpus);
  }
  const rows = all.filter(({ gpu }) => !options.gpu || chosen.some(({ index }) => index === gpu));

  const format = formatOf(options);
  if (format === 'json') return printJson({ simulated, processes: rows });
  if (format === 'csv') {
    noteIfSimulated(host);
    return print(toCsv({ columns: PROCESS_COLUMNS, rows }));
  }
  if (rows.length === 0) return printLines([titled('No process is using a GPU', simulated)]);
  const processes = plural(new Set(rows.map(({ pid }) => pid)).size, 'process', 'processes');
  const used = plural(new Set(rows.flatMap(({ gpu }) => gpu ?? [])).size, 'GPU');
  printLines([
    titled(`${processes} on ${used}`, simulated),
    '',
    ...tableLines({ columns: usefulProcessColumns(rows), rows }),
  ]);
}

export function define(command: Command): void {
  addFormatOptions(command)
    .description("List the processes on each GPU. Other users' graphics processes show only to root.")
    .addOption(gpuOption())
    .action(run);
  addExamples(command, {
    processes: 'who is using which GPU',
    'processes -g 0 --json': "one GPU's, with engine times",
  });
}
