import type { RdcClient } from '../../server/rdc/client.js';
import { STATUS } from '../../server/rdc/protocol.js';
import {
  columns,
  failing,
  groupIn,
  lines,
  misuse,
  numberIn,
  type Output,
  operationOf,
  type Subsystem,
} from './subsystem.js';

/** By setting type, with the field that shows its present value in millionths. */
const SETTINGS = [
  { flag: 'gfxmaxclk', name: 'gfx_clock_limit', title: 'GFX Clock', field_id: 100, digits: 0 },
  { flag: 'memmaxclk', name: 'memory_clock_limit', title: 'Memory Clock', field_id: 101, digits: 0 },
  { flag: 'powerlimit', name: 'power_limit', title: 'Power', field_id: 300, digits: 3 },
];

async function table(client: RdcClient, group_id: number): Promise<Output> {
  const { settings } = await client
    .call('GetConfig', { group_id })
    .catch(failing(`No configuration found for group ${group_id}`, STATUS.notFound));
  const { entity_ids } = await client.call('GetGpuGroupInfo', { group_id });
  const pending = SETTINGS.flatMap((setting, type) =>
    settings
      .filter((each) => each.type === type)
      .flatMap(({ target_value }) =>
        entity_ids
          .toSorted((a, b) => a - b)
          .map(async (gpu_index) => {
            const reply = await client
              .call('GetLatestFieldValue', { gpu_index, field_id: setting.field_id })
              .catch(() => undefined);
            return { ...setting, gpu_index, limit: Number(target_value), now: reply && Number(reply.l_int) / 1e6 };
          }),
      ),
  );
  const all = await Promise.all(pending);
  const rows = all.map(({ name, gpu_index, limit, now, digits }) =>
    columns([20], name, gpu_index, limit, now?.toFixed(digits) ?? 'N/A'),
  );
  const config_list = all.map(({ title, gpu_index, limit, now }) => ({
    gpu_index,
    [`${title} Limit`]: limit,
    [`${title} Current Value`]: now ?? 'N/A',
  }));
  return {
    text: lines(columns([20], 'configure', 'gpu_index', 'config_limit', 'current_value'), ...rows, ''),
    json: { group_id, config_list },
  };
}

export const config: Subsystem = {
  summary: "Limit a group's power and clocks.",
  flags: {
    group: ['g', 'ID', 'the group'],
    set: ['s', '', 'set the limits that follow'],
    powerlimit: ['p', 'WATTS', 'the power cap'],
    gfxmaxclk: ['x', 'MHZ', 'the top graphics clock'],
    memmaxclk: ['m', 'MHZ', 'the top memory clock'],
    get: ['t', '', 'show the limits'],
    clear: ['c', '', 'return them to their defaults'],
    json: ['', '', 'print JSON'],
  },
  async run(given, connect) {
    const operation = operationOf(given, 'set', 'get', 'clear');
    if (!operation) throw misuse('Must specify a valid operations');
    const group_id = groupIn(given.group, 'Must specify a group ID (-g or --group) for set, get, and clear operations');
    const json = { group_id: String(group_id), status: 'ok' };
    if (operation === 'get') return table(connect(), group_id);
    if (operation === 'clear') {
      await connect().call('ClearConfig', { group_id });
      return { text: lines(`Successfully cleared all configuration for group: ${group_id}`, ''), json };
    }
    const settings = SETTINGS.flatMap(({ flag }, type) =>
      flag in given ? { type, target_value: numberIn(given[flag] ?? '', flag) } : [],
    );
    if (settings.length === 0)
      throw misuse('Must specify at least one of --powerlimit, --gfxmaxclk or --memclk when using --set');
    for (const setting of settings) await connect().call('SetConfig', { group_id, setting });
    return { text: lines(`Successfully configured GPU Id belongs to group: ${group_id}`, ''), json };
  },
};
