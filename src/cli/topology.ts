import type { Command } from 'commander';
import { readTopology } from '../device/topology.js';
import { toCsv } from '../io/csv-writer.js';
import { titled } from '../terminal/device/status.js';
import { topologyHeadline, topologyLines, topologyPairs } from '../terminal/device/topology.js';
import { print, printLines } from '../terminal/print.js';
import { findGpus, noteIfSimulated } from './machine.js';
import { addExamples, addFormatOptions, type FormatOptions, formatOf, printJson } from './output.js';

async function run(options: FormatOptions, command: Command): Promise<void> {
  const monitor = await findGpus(command);
  const { simulated } = monitor.host;
  const gpus = readTopology(monitor);
  const format = formatOf(options);
  if (format === 'json') printJson({ simulated, gpus });
  else if (format === 'text') printLines([titled(topologyHeadline(gpus), simulated), '', ...topologyLines(gpus)]);
  else {
    noteIfSimulated(monitor.host);
    print(toCsv(topologyPairs(gpus)));
  }
}

export function define(command: Command): void {
  addFormatOptions(command)
    .description('Show the link and the hops between each pair of GPUs, and their NUMA nodes.')
    .action(run);
  addExamples(command, {
    topology: 'the matrix',
    'topology --format csv': 'a row for each pair, with weight and bandwidth',
  });
}
