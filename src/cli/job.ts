import { closeSync, existsSync, openSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Command } from 'commander';
import { FILES, findDataDir } from '../agent/data-dir.js';
import { type JobReport, type JobSummary, reportJob, summariseJob } from '../agent/jobs/report.js';
import type { JobStore } from '../agent/jobs/store.js';
import { InputError } from '../core/errors.js';
import { printable } from '../core/printable.js';
import { parseMilliseconds, plural } from '../core/units.js';
import { toCsv } from '../io/csv-writer.js';
import { askAgent, NoAgent } from '../server/agent-client.js';
import { jobGpuTable, jobLines, jobListLines, jobTable } from '../terminal/agent/jobs.js';
import { note, print, printLines } from '../terminal/print.js';
import { type AgentOptions, addAgentOptions, agentPlace } from './agent-options.js';
import { addMachineOptions, machineOptions } from './machine-options.js';
import { addExamples, addFormatOptions, type FormatOptions, formatOf, printJson } from './output.js';
import { wholeNumber } from './parse.js';

interface Options extends AgentOptions, FormatOptions {
  gpus?: string[];
  devices?: string[];
  user?: string;
  partition?: string;
  cluster?: string;
}

const pathOf = (id: string): string => `/jobs/${encodeURIComponent(id)}`;

function printReport(report: JobReport, options: FormatOptions): void {
  const format = formatOf(options);
  if (format === 'json') printJson(report);
  else if (format === 'csv') print(toCsv(jobGpuTable(report)));
  else printLines(jobLines(report));
  if (format === 'csv' && report.simulated) note('These values are simulated.');
}

/** Asks the agent, or reads its database where none runs. */
async function read<T>(options: Options, path: string, fromStore: (store: JobStore) => T | Promise<T>): Promise<T> {
  try {
    return await askAgent<T>(await agentPlace(options), path);
  } catch (error) {
    const file = join(findDataDir(options.dataDir), FILES.jobs);
    if (!(error instanceof NoAgent) || options.url || !existsSync(file)) throw error;
    return fromStore(await (await import('../agent/jobs/store.js')).JobStore.openToRead(file));
  }
}

async function start(id: string, options: Options): Promise<void> {
  const { gpus, devices, user, partition, cluster } = options;
  const request = { id, gpus, devices, labels: { user, partition, cluster } };
  const report = await askAgent<JobReport>(await agentPlace(options), '/jobs', request);
  if (options.json) printJson(report);
  else
    printLines([
      `Job ${printable(id)} has started on ${plural(report.gpus.length, report.simulated ? 'simulated GPU' : 'GPU')}.`,
    ]);
}

async function show(id: string, options: Options): Promise<void> {
  const report = await read(options, pathOf(id), async (store) => {
    const job = store.find(id);
    if (!job) throw new (await import('../agent/jobs/jobs.js')).NoSuchJob(id);
    if (job.endedMs === null) note('No agent is running, so this is the job as it was last stored.');
    return reportJob(job);
  });
  printReport(report, options);
}

async function list(options: Options & { limit: number }): Promise<void> {
  const { limit } = options;
  const { jobs } = await read<{ jobs: JobSummary[] }>(options, `/jobs?limit=${limit}`, (store) => ({
    jobs: store.list({ limit }).map(summariseJob),
  }));
  const format = formatOf(options);
  if (format === 'json') printJson({ jobs });
  else if (format === 'csv') print(toCsv(jobTable(jobs)));
  else printLines(jobListLines(jobs));
  if (format === 'text' && jobs.length === limit) note(`These are the latest ${limit}. --limit shows more.`);
}

async function run(
  words: string[],
  options: Options & { id?: string; interval: number; output?: string },
  command: Command,
): Promise<void> {
  const { gpus, devices, id = basename(words[0] ?? '').slice(0, 256), interval: intervalMs, output } = options;
  if (intervalMs < 10) throw new InputError('the interval must be at least 10ms');
  await (await import('./machine.js')).findGpus(command);
  // A report that cannot be saved is better known before a long job than after it.
  if (output) closeSync(openSync(output, 'a'));
  const { runJob } = await import('../agent/jobs/run.js');
  const report = await runJob(words, { ...machineOptions(command), request: { id, gpus, devices }, intervalMs });
  if (formatOf(options) === 'text') process.stderr.write(`${jobLines(report).join('\n')}\n`);
  else printReport(report, options);
  if (output) writeFileSync(output, `${JSON.stringify({ schema: 1, ...report }, null, 2)}\n`);
  process.exitCode = report.exit_status;
}

const addGpuOptions = (verb: Command): Command =>
  verb
    .option(
      '-g, --gpus <gpus...>',
      'indices as `status` has them, PCI addresses, UUIDs, or GPU/PARTITION (default: all)',
    )
    .option('--devices <numbers...>', 'GPUs and partitions as Slurm numbers them, in the order of their render nodes');

export function define(command: Command): void {
  command.description('Measure what a job used, and what it wasted.');
  const verb = (usage: string, description: string): Command => {
    const added = command.command(usage).description(description);
    addMachineOptions(added, true);
    return added;
  };
  const withAgent = (usage: string, description: string): Command => addAgentOptions(verb(usage, description));
  addGpuOptions(withAgent('start <id>', 'have the agent measure a job from now'))
    .option('--user <name>', "the job's owner, for its labels")
    .option('--partition <name>', "the scheduler's partition, for its labels")
    .option('--cluster <name>', 'the cluster, for its labels')
    .option('--json', 'print JSON')
    .action(start);
  addFormatOptions(withAgent('stop <id>', 'end a job, and print its report')).action(
    async (id: string, options: Options) =>
      printReport(await askAgent(await agentPlace(options), `${pathOf(id)}/stop`, {}), options),
  );
  addFormatOptions(withAgent('show <id>', "print a job's report")).action(show);
  addFormatOptions(withAgent('list', 'list the jobs, the latest first'))
    .option('--limit <jobs>', 'how many, up to 1000', wholeNumber(1), 100)
    .action(list);
  addFormatOptions(addGpuOptions(verb('run <command...>', 'run a command and report on it, with no agent')))
    .option('--id <id>', "the job's name (default: the program's)")
    .option('-i, --interval <duration>', 'the time between samples', parseMilliseconds, 100)
    .option('-o, --output <file>', 'also save the report as JSON')
    .passThroughOptions()
    .action(run);
  command.enablePositionalOptions();
  addExamples(command, {
    'job run -- python train.py': 'the energy and idle time of one command',
    'job start 42 --gpus 0,1': "have this node's agent measure a job",
    'job stop 42': 'and print its report',
  });
}
