import { printable } from '../../core/printable.js';
import type { RdcClient } from '../../server/rdc/client.js';
import { partitionEntity, STATUS } from '../../server/rdc/protocol.js';
import {
  Complaint,
  type Flags,
  failing,
  fieldIdsIn,
  groupIn,
  lines,
  listIn,
  misuse,
  type Output,
  operationOf,
  type Subsystem,
} from './subsystem.js';

const EMPTY = 1;

const FLAGS: Flags = {
  list: ['l', '', 'list the groups'],
  create: ['c', 'NAME', 'make a group'],
  group: ['g', 'ID', 'the group to act on'],
  info: ['i', '', 'show that group'],
  delete: ['d', 'ID', 'remove a group'],
  json: ['', '', 'print JSON'],
};

/** "3" for a GPU, or "g3.1" for one of its partitions. */
function entityIn(word: string): number | undefined {
  const [, gpu, partition] = /^g(\d{1,3})\.(\d{1,3})$/.exec(word) ?? [];
  if (gpu) return partitionEntity(Number(gpu), Number(partition));
  return /^\d{1,9}$/.test(word) ? Number(word) : undefined;
}

async function addGpus(client: RdcClient, group_id: number, text: string | undefined): Promise<void> {
  for (const word of listIn(text)) {
    const gpu_index = entityIn(word);
    if (gpu_index === undefined) throw new Complaint(STATUS.badParameter, `The GPU Id ${word} needs to be a number`);
    await client.call('AddToGpuGroup', { group_id, gpu_index }).catch(failing(`Fail to add GPU ${word} to the group`));
  }
}

/** A new group of these GPUs. If one cannot be added, no group is left behind. */
export async function createGroup(client: RdcClient, group_name: string, gpus: string | undefined): Promise<number> {
  const { group_id } = await client
    .call('CreateGpuGroup', { type: EMPTY, group_name })
    .catch(failing(`Fail to create group ${group_name}`));
  await addGpus(client, group_id, gpus).catch(async (error: unknown) => {
    await client.call('DestroyGpuGroup', { group_id });
    throw error;
  });
  return group_id;
}

const done = (key: string, id: number, text: string): Output => ({
  text: lines(text),
  json: { [key]: String(id), status: 'ok' },
});

/** How the two kinds of group differ in their output. */
interface Words {
  noun: string;
  listKey: string;
  membersKey: string;
  column: string;
  label: string;
}
type Read = (id: number) => Promise<[name: string, members: number[]]>;

async function listed(ids: number[], read: Read, words: Words): Promise<Output> {
  const all = await Promise.all(ids.map(async (id) => [id, ...(await read(id))] as const));
  const rows = all.map(([id, name, members]) => `${id}\t${printable(name)}\t\t${members.join()}`);
  const entries = all.map(([id, group_name, members]) => ({
    group_id: String(id),
    group_name,
    [words.membersKey]: members,
  }));
  return {
    text: lines(`${ids.length} ${words.noun} found.`, `GroupID\tGroupName\t${words.column}`, ...rows),
    json: { [words.listKey]: entries, status: 'ok' },
  };
}

async function shown(text: string | undefined, read: Read, words: Words): Promise<Output> {
  const [group_name, members] = await read(groupIn(text, `Need to specify the group id to show ${words.noun} info`));
  return {
    text: lines(
      `Group name: ${printable(group_name)}`,
      `${words.label}: ${members.map((member) => `${member} `).join('')}`,
    ),
    json: { group_name, [words.membersKey]: members, status: 'ok' },
  };
}

export const group: Subsystem = {
  summary: 'Make and keep groups of GPUs.',
  flags: { ...FLAGS, add: ['a', 'GPUS', 'add GPUs, such as 0,1 or g0.1 for a partition'] },
  async run(given, connect) {
    const words = {
      noun: 'group',
      listKey: 'gpu_groups',
      membersKey: 'gpu_indexes',
      column: 'GPUIndex',
      label: 'Gpu indexes',
    };
    const read: Read = async (group_id) => {
      const { group_name, entity_ids } = await connect().call('GetGpuGroupInfo', { group_id });
      return [group_name, entity_ids];
    };
    const operation = 'create' in given ? 'create' : operationOf(given, 'list', 'add', 'info', 'delete');
    if (operation === 'list') return listed((await connect().call('GetGroupAllIds', {})).group_ids, read, words);
    if (operation === 'info') return shown(given.group, read, words);
    if (operation === 'create') {
      if (!given.create) throw misuse('Must specify the group name when create a group');
      const id = await createGroup(connect(), given.create, given.add);
      return done('group_id', id, `Successfully created group with a group ID ${id}`);
    }
    if (operation === 'add') {
      const id = groupIn(given.group, 'Need to specify the group id to add a group');
      await addGpus(connect(), id, given.add);
      return done('group_id', id, `Successfully added the GPU ${given.add} to group ${id}`);
    }
    const group_id = groupIn(given.delete, 'Must specify a valid operations');
    await connect().call('DestroyGpuGroup', { group_id });
    return done('group_id', group_id, `Successfully deleted the group ${group_id}`);
  },
};

export const fieldgroup: Subsystem = {
  summary: 'Make and keep groups of fields.',
  flags: { ...FLAGS, fieldids: ['f', 'FIELDS', "the new group's fields, by id or name"] },
  async run(given, connect) {
    const words = {
      noun: 'field group',
      listKey: 'field_groups',
      membersKey: 'field_ids',
      column: 'FieldIds',
      label: 'Field Ids',
    };
    const read: Read = async (field_group_id) => {
      const { filed_group_name, field_ids } = await connect().call('GetFieldGroupInfo', { field_group_id });
      return [filed_group_name, field_ids];
    };
    const operation = operationOf(given, 'list', 'create', 'info', 'delete');
    if (operation === 'list')
      return listed((await connect().call('GetFieldGroupAllIds', {})).field_group_ids, read, words);
    if (operation === 'info') return shown(given.group, read, words);
    if (operation === 'create') {
      if (!given.create) throw misuse('Must specify the group name when create a field group');
      const request = { field_group_name: given.create, field_ids: fieldIdsIn(given.fieldids) };
      const { field_group_id: id } = await connect().call('CreateFieldGroup', request);
      return done('field_group_id', id, `Successfully created a field group with a group ID ${id}`);
    }
    const field_group_id = groupIn(given.delete, 'Must specify a valid operations');
    await connect().call('DestroyFieldGroup', { field_group_id });
    return done('field_group_id', field_group_id, `Successfully deleted the field group ${field_group_id}`);
  },
};
