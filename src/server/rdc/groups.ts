import type { Agent } from '../../agent/agent.js';
import { monotonicMs } from '../../core/clock.js';
import { NEEDS_CREDENTIALS } from '../access.js';
import { RDC_FIELDS } from './fields.js';
import { findEntity, type Handlers } from './handler.js';
import { RdcError, STATUS } from './protocol.js';

/** These three are the sizes of the arrays in RDC's clients. */
const MAX_GROUPS = 64;
const MAX_ENTITIES = 64;
const MAX_FIELDS = 128;
/** So that readers cannot take all the room. */
const MAX_UNTRUSTED = 48;
const MAX_NAME_BYTES = 255;
export const UNUSED_FOR_MS = 3_600_000;
const JOB_FIELDS = [501, 300, 100, 500, 400, 401, 402, 101, 201];

export interface Group {
  readonly id: number;
  readonly name: string;
  /** GPUs and partitions, or field ids. */
  readonly members: number[];
  /** Only a trusted caller may change it, and it does not expire. */
  isProtected: boolean;
  usedAtMs: number;
}

/** Groups of one kind. An id is never used twice, so that nothing meant for an old group reaches a new one. */
export class Groups {
  readonly onChange: ((group: Group) => void)[] = [];
  readonly onDestroy: ((group: Group) => void)[] = [];
  private readonly all = new Map<number, Group>();

  constructor(
    private readonly noun: string,
    private nextId: number,
  ) {}

  private remove(group: Group): void {
    this.all.delete(group.id);
    for (const listener of this.onDestroy) listener(group);
  }

  expire(nowMs = monotonicMs()): void {
    for (const group of this.all.values()) {
      if (!group.isProtected && nowMs - group.usedAtMs > UNUSED_FOR_MS) this.remove(group);
    }
  }

  ids(): number[] {
    return [...this.all.keys()];
  }

  create(name: string, members: number[], isTrusted: boolean): Group {
    if (Buffer.byteLength(name) > MAX_NAME_BYTES || /\p{Cc}/u.test(name)) {
      throw new RdcError(STATUS.badParameter, `a name has at most ${MAX_NAME_BYTES} bytes, and no control character`);
    }
    const isFull = this.all.size >= MAX_GROUPS;
    if (isFull || (!isTrusted && [...this.all.values()].filter((each) => !each.isProtected).length >= MAX_UNTRUSTED)) {
      throw new RdcError(STATUS.limit, `there is no room for another ${this.noun}`);
    }
    // A dmon that is killed leaves its groups behind.
    const isProtected = isTrusted && !name.startsWith('rdci-dmon-');
    const group = { id: this.nextId++, name, members, isProtected, usedAtMs: monotonicMs() };
    this.all.set(group.id, group);
    return group;
  }

  get(id: number): Group {
    const group = this.all.get(id);
    if (!group) throw new RdcError(STATUS.notFound, `there is no ${this.noun} ${id}`);
    group.usedAtMs = monotonicMs();
    return group;
  }

  getToChange(id: number, isTrusted: boolean): Group {
    const group = this.get(id);
    if (group.isProtected && !isTrusted) throw new RdcError(STATUS.noPermission, NEEDS_CREDENTIALS);
    return group;
  }

  /** For a job, a policy or a setting, all of which must never take an empty group for every GPU. */
  getToActOn(id: number): Group {
    const group = this.get(id);
    if (group.members.length === 0) throw new RdcError(STATUS.badParameter, `${this.noun} ${id} is empty`);
    group.isProtected = true;
    return group;
  }

  destroy(id: number, isTrusted: boolean): void {
    this.remove(this.getToChange(id, isTrusted));
  }
}

/** What the calls share. Like RDC's, it lasts as long as the process. */
export interface Rdc {
  agent: Agent;
  groups: Groups;
  fieldGroups: Groups;
}

export function groupCalls({ agent, groups, fieldGroups }: Rdc) {
  fieldGroups.create('JobStatsFields', JOB_FIELDS, true);
  for (const each of [groups, fieldGroups]) agent.onFrame('rdc', () => each.expire());
  return {
    CreateGpuGroup({ type, group_name }, { isTrusted }) {
      const members = type === 0 ? agent.frame.gpus.slice(0, MAX_ENTITIES).map(({ index }) => index) : [];
      return { group_id: groups.create(group_name, members, isTrusted).id };
    },
    AddToGpuGroup({ group_id, gpu_index }, { isTrusted }) {
      const group = groups.getToChange(group_id, isTrusted);
      findEntity(agent.frame, gpu_index);
      if (group.members.includes(gpu_index)) throw new RdcError(STATUS.badParameter, 'it is in the group already');
      if (group.members.length >= MAX_ENTITIES) throw new RdcError(STATUS.limit, 'the group is full');
      group.members.push(gpu_index);
      for (const listener of groups.onChange) listener(group);
    },
    GetGpuGroupInfo({ group_id }) {
      const { name, members } = groups.get(group_id);
      return { group_name: name, entity_ids: members };
    },
    GetGroupAllIds: () => ({ group_ids: groups.ids() }),
    DestroyGpuGroup: ({ group_id }, { isTrusted }) => groups.destroy(group_id, isTrusted),

    CreateFieldGroup({ field_ids, field_group_name }, { isTrusted }) {
      if (field_ids.length > MAX_FIELDS)
        throw new RdcError(STATUS.limit, `a field group has at most ${MAX_FIELDS} fields`);
      const unknown = field_ids.find((id) => !RDC_FIELDS.has(id));
      if (unknown !== undefined) throw new RdcError(STATUS.notSupported, `there is no field ${unknown}`);
      return { field_group_id: fieldGroups.create(field_group_name, field_ids, isTrusted).id };
    },
    GetFieldGroupInfo({ field_group_id }) {
      const { name, members } = fieldGroups.get(field_group_id);
      return { filed_group_name: name, field_ids: members };
    },
    GetFieldGroupAllIds: () => ({ field_group_ids: fieldGroups.ids() }),
    DestroyFieldGroup({ field_group_id }, { isTrusted }) {
      if (field_group_id === 0) throw new RdcError(STATUS.badParameter, 'field group 0 is built in');
      fieldGroups.destroy(field_group_id, isTrusted);
    },
  } satisfies Partial<Handlers>;
}
