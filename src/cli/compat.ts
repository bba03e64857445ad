import type { Command } from 'commander';
import { InputError } from '../core/errors.js';
import { compat } from '../doctor/compat/evaluate.js';
import { compareReleases, supportMatrix } from '../doctor/compat/matrix.js';
import { toCsv } from '../io/csv-writer.js';
import {
  changeTable,
  compatibilityLines,
  differenceLines,
  matrixMarkdown,
  matrixTable,
} from '../terminal/doctor/compatibility.js';
import { print, printLines } from '../terminal/print.js';
import { addCombinationOptions, type CombinationOptions, combinationOf } from './compat-options.js';
import { addExamples, addFormatOptions, type FormatOptions, formatOf, printJson } from './output.js';

interface Options extends FormatOptions, CombinationOptions {
  kernel?: string;
  driver?: string;
  firmware?: string;
  virtualization?: string;
  hostOs?: string;
  partition?: string;
  component?: string[];
  issues?: boolean;
  matrix?: boolean;
  markdown?: boolean;
  diff?: string[];
}

function run(options: Options): void {
  const format = formatOf(options);
  if (options.diff) {
    const [from, to, ...extra] = options.diff;
    if (!from || !to || extra.length > 0)
      throw new InputError('--diff takes two releases', 'For example: --diff 7.1.1 7.13');
    const difference = compareReleases(from, to, options.gpu);
    if (format === 'json') printJson(difference);
    else if (format === 'csv') print(toCsv(changeTable(difference)));
    else printLines(differenceLines(difference, options.markdown ?? false));
  } else if (options.matrix || options.markdown || format === 'csv') {
    const matrix = supportMatrix(options);
    if (format === 'json') printJson(matrix);
    else if (format === 'csv') print(toCsv(matrixTable(matrix)));
    else printLines(matrixMarkdown(matrix));
  } else {
    const { kernel, driver, firmware, virtualization, hostOs, partition, component } = options;
    const rest = { kernel, driver, firmware, virtualization, host_os: hostOs, partition, components: component };
    const result = compat({ ...combinationOf(options), ...rest });
    if (format === 'json') printJson(result);
    else printLines(compatibilityLines(result, options.issues ?? false));
    if (result.verdict === 'unsupported') process.exitCode = 1;
  }
}

export function define(command: Command): void {
  addCombinationOptions(
    command.description("Say whether AMD's support tables list a combination, and what fits the parts left out."),
  )
    .option('--kernel <version>', 'the Linux kernel, as uname -r prints it')
    .option('--driver <version>', 'the amdgpu or Adrenalin version, or inbox')
    .option('--firmware <version>', 'the firmware bundle of an Instinct GPU')
    .option('--virtualization <kind>', 'passthrough, sr-iov, kvm or esxi; --os is then the guest')
    .option('--host-os <name>', "the hypervisor's system")
    .option('--partition <modes>', 'such as CPX/NPS4')
    .option('--component <name...>', 'a library or tool, such as hipSPARSELt')
    .option('--issues', 'list the known issues, with their workarounds')
    .option('--matrix', "print a release's tables as Markdown")
    .option('--markdown', 'the same, or --diff as Markdown')
    .option('--diff <releases...>', 'what changes between two releases')
    .action(run);
  addExamples(addFormatOptions(command), {
    'compat --gpu 7900xtx': 'what works with this card?',
    'compat --rocm 7.13 --gpu MI300X --os "Ubuntu 24.04" --pytorch 2.10': 'exit 1 if this is unsupported',
    'compat --diff 7.1.1 7.13 --gpu MI300X': 'what would an upgrade change?',
  });
}
