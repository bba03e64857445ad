import type { RdcClient } from '../../server/rdc/client.js';
import { RdcError, STATUS } from '../../server/rdc/protocol.js';
import { print } from '../../terminal/print.js';
import { groupIn, interruption, lines, misuse, numberIn, operationOf, type Subsystem } from './subsystem.js';

/** By condition type. */
const CONDITIONS = [
  { flag: 'max', what: 'max page', perUnit: 1, title: 'Page Retirement', event: 'Retried Page Limit' },
  { flag: 'temp', what: 'temp', perUnit: 1000, title: 'Temperature Limit', event: 'Temperature Limit' },
  { flag: 'power', what: 'power', perUnit: 1e6, title: 'Power Limit     ', event: 'Power Limit' },
];

const inUnits = (type: number, value: string): number => Math.floor(Number(value) / (CONDITIONS[type]?.perUnit ?? 1));

async function table(client: RdcClient, group_id: number): Promise<string> {
  const { response } = await client.call('GetPolicy', { group_id });
  const rule = (mark: string): string => `+${mark.repeat(24)}+${mark.repeat(46)}+`;
  const rows = (response?.policies ?? []).map(({ condition, action }) => {
    const { type = 0, value = '0' } = condition ?? {};
    const limit = inUnits(type, value);
    return `| ${CONDITIONS[type]?.title}\t |   ${limit}${limit < 100 ? '\t' : ''}\t\t| ${action ? 'GPU Reset' : 'Notify'}\t\t|`;
  });
  return lines(
    'Policy information ',
    rule('-'),
    '| Policy Name     \t | Threshold\t\t| Action\t\t|',
    rule('='),
    ...rows,
    rule('='),
  );
}

async function listen(client: RdcClient, group_id: number): Promise<void> {
  await client.call('GetGpuGroupInfo', { group_id });
  print('Waiting for policy events ... ...\n\n');
  await client.stream(
    'RegisterPolicy',
    { group_id },
    ({ condition, value }) => {
      if (!condition) return;
      const { type } = condition;
      print(
        `A ${CONDITIONS[type]?.event} exceeds the threshold ${inUnits(type, condition.value)} with the value ${inUnits(type, value)}\n`,
      );
    },
    interruption(),
  );
}

export const policy: Subsystem = {
  summary: 'Be told, or reset a GPU, when it passes a limit.',
  flags: {
    group: ['g', 'ID', 'the group'],
    max: ['M', 'PAGES', 'a limit on retired pages'],
    temp: ['T', 'CELSIUS', 'a limit on temperature'],
    power: ['P', 'WATTS', 'a limit on power'],
    action: ['A', 'ACTION', '0 to notify, or 1 to reset the GPU once no process uses it'],
    get: ['', '', "show the group's policies"],
    reg: ['', '', 'print their events, until Ctrl-C'],
    clear: ['', '', 'remove them'],
  },
  async run(given, connect) {
    const group_id = groupIn(given.group, 'Need to specify the group id to notify');
    const operation = operationOf(given, 'max', 'temp', 'power', 'get', 'reg', 'clear');
    if (!operation) throw misuse('Unknown command');
    if (operation === 'get') return { text: await table(connect(), group_id) };
    if (operation === 'reg') return listen(connect(), group_id).then(() => ({ text: '' }));
    if (operation === 'clear') {
      await connect().call('GetGpuGroupInfo', { group_id });
      for (const condition_type of CONDITIONS.keys()) {
        await connect()
          .call('DeletePolicy', { group_id, condition_type })
          .catch(
            (error: unknown) =>
              (error instanceof RdcError && error.status === STATUS.notFound) || Promise.reject(error),
          );
      }
      return { text: lines(`Policy is cleared on GPU group ${group_id}`) };
    }
    const action = numberIn(given.action ?? '0', 'field action');
    const conditions = CONDITIONS.flatMap(({ flag, what, perUnit }, type) =>
      flag in given ? { type, value: numberIn(given[flag] ?? '', `field ${what}`) * perUnit } : [],
    );
    for (const condition of conditions) await connect().call('SetPolicy', { group_id, policy: { condition, action } });
    return { text: '' };
  },
};
