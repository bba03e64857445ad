import { printable } from '../../core/printable.js';
import type { Reply } from '../../server/rdc/client.js';
import { STATUS } from '../../server/rdc/protocol.js';
import { wrap } from '../../terminal/text.js';
import {
  Complaint,
  failing,
  groupIn,
  lines,
  misuse,
  numberIn,
  type Output,
  operationOf,
  type Subsystem,
} from './subsystem.js';

/** By bit. */
const COMPONENTS = ['PCIe', 'XGMI', 'Memory', 'EEPROM', 'Thermal', 'Power'];
const LETTERS: Record<string, number> = { a: 0x3f, p: 1, x: 2, m: 4, e: 8, t: 0x30 };
const NO_GROUP = 'Need to specify the GPU group id';

type Incident = NonNullable<Reply<'CheckHealth'>['response']>['incidents'][number];

const healthOf = (health: number | undefined): string => ['Pass', 'Warning', 'Fail'][health ?? -1] ?? 'Unknown';
const worstOf = (incidents: Incident[]): string =>
  healthOf([2, 1].find((level) => incidents.some(({ health }) => health === level)));
const box = (left: string, right: string, width = 60): string => `|${left.padEnd(20)}| ${right.padEnd(width)}|`;
const rule = (mark: string, width = 60): string => `+${mark.repeat(20)}+${mark.repeat(width + 1)}+`;

function grouped(incidents: Incident[], key: 'gpu_index' | 'component'): [number, Incident[]][] {
  return [...new Set(incidents.map((each) => each[key]))].map((value) => [
    value,
    incidents.filter((each) => each[key] === value),
  ]);
}

function watches(components: number): Output {
  const body = COMPONENTS.map((Component, bit) => ({ Component, Status: components & (1 << bit) ? 'On' : 'Off' }));
  const rows = body.map(({ Component, Status }) => box(` ${Component}`, Status, 50));
  return {
    text: lines('Health monitor systems status:', rule('-', 50), ...rows, rule('-', 50)),
    json: { heading: 'Health monitor systems status', body },
  };
}

function report(group: number, { response }: Reply<'CheckHealth'>): Output {
  const gpus = grouped(response?.incidents ?? [], 'gpu_index').map(([index, own]) => ({
    Index: String(index),
    Health: worstOf(own),
    Error: grouped(own, 'component').map(([component, all]) => ({
      Component: `${COMPONENTS[Math.log2(component)] ?? 'Unknown'} system: `,
      Health: worstOf(all),
      Message: all.map(({ error }) => ` - ${printable(error?.msg ?? '')}`),
    })),
  }));
  const rows = gpus.flatMap((gpu) => [
    box(` GPU ID: ${gpu.Index}`, gpu.Health),
    box('', ''),
    ...gpu.Error.flatMap(({ Component, Health, Message }) => [
      Component + Health,
      ...Message.flatMap((text) => wrap(text.trim(), 60)),
      '',
    ]).map((text) => box('', text)),
    rule('-'),
  ]);
  const overall = healthOf(response?.overall_health);
  return {
    text: lines(
      'Health monitor report:',
      rule('-'),
      box(` Group ${group}`, `Overall Health: ${overall}`),
      rule('='),
      ...rows,
    ),
    json: { heading: 'Health monitor report', body: { Group: String(group), 'Overall Health': overall, GPU: gpus } },
  };
}

export const health: Subsystem = {
  summary: "Watch and check a group's health.",
  flags: {
    group: ['g', 'ID', 'the group'],
    set: ['s', 'LETTERS', 'watch a (all), p (PCIe), m (memory), e (EEPROM), t (heat and power) or x (XGMI)'],
    fetch: ['f', '', 'show what is watched'],
    check: ['c', '', 'check what is watched'],
    clear: ['', '', 'stop watching'],
    json: ['', '', 'print JSON'],
  },
  async run(given, connect) {
    const group_id = groupIn(given.group, NO_GROUP);
    const operation = operationOf(given, 'set', 'fetch', 'check', 'clear');
    const notFound = failing(`Cannot find the group ${group_id} or the field.`, STATUS.notFound);
    if (!operation) throw misuse('Must specify a valid operations');
    if (operation === 'set') {
      if (!/^[apxmet]+$/.test(given.set ?? ''))
        throw new Complaint(STATUS.badParameter, given.set ? 'Invalid flags' : 'No flags');
      const components = [...(given.set ?? '')].reduce((all, letter) => all | (LETTERS[letter] ?? 0), 0);
      await connect().call('SetHealth', { group_id, components }).catch(notFound);
      return { text: lines(`Group ${group_id} health monitor systems set successfully.`), json: { status: 'ok' } };
    }
    if (operation === 'clear') {
      await connect().call('ClearHealth', { group_id }).catch(notFound);
      return { text: lines(`Clear Group ${group_id} all health monitor systems.`), json: { status: 'ok' } };
    }
    const { components } = await connect().call('GetHealth', { group_id }).catch(notFound);
    if (operation === 'fetch') return watches(components);
    if (components === 0)
      throw new Complaint(STATUS.unknown, 'Health watches not enable, please enable watches first.');
    return report(group_id, await connect().call('CheckHealth', { group_id }));
  },
};

/** By test case. */
const TESTS =
  `No compute process|Compute Queue ready|System memory check|Node topology check|GPU parameters check|RVS GST test
  |RVS babel memory bandwidth test|RVS Host<->Device transfer speed test|RVS IET test|RVS GST long test
  |RVS babel memory bandwidth long test|RVS Host<->Device transfer speed long test|RVS IET long test`.split(/\s*\|/);

export const diag: Subsystem = {
  summary: 'Test a group with `gfxkit diag`.',
  flags: {
    'group-id': ['g', 'ID', 'the group'],
    'run-level': ['r', 'LEVEL', '1 set-up and health; 2 also memory and GEMM; 3 also a burn'],
    'config-test': ['c', 'TEXT', "an RVS configuration, which only RDC's own daemon reads"],
  },
  async run(given, connect) {
    const config = given['config-test'] ?? '';
    const request = {
      group_id: groupIn(given['group-id'], NO_GROUP),
      level: numberIn(given['run-level'] ?? '1', 'run level'),
    };
    const { response } = await connect().call('DiagnosticRun', { ...request, config, config_size: config.length });
    const results = response?.diag_info ?? [];
    const title = (testCase: number): string => `${TESTS[testCase] ?? 'Unknown Test'}:`.padEnd(26);
    const verdicts = results.map(
      ({ test_case, status }) => title(test_case) + (['Pass', 'Skip', 'Warn', 'Fail'][status] ?? 'Unknown'),
    );
    const details = results.flatMap(({ test_case, info, gpu_results }) => [
      ...(info ? [title(test_case) + info] : []),
      ...gpu_results.flatMap(({ gpu_index, gpu_result }) =>
        gpu_result?.msg ? ` GPU ${gpu_index} ${gpu_result.msg}` : [],
      ),
    ]);
    return {
      text: lines(...verdicts, ' =============== Diagnostic Details ==================', ...details.map(printable)),
    };
  },
};
