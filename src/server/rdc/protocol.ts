// RDC's service, with the names and numbers of protos/rdc.proto and include/rdc/rdc.h in ROCm/rocm-systems, projects/rdc.

/** A message. Its fields are numbered from 1, in order, and one in brackets is repeated. An enum is a `uint32`. */
export interface Shape {
  readonly [field: string]: Kind | readonly [Kind];
}
type Scalar = 'uint32' | 'uint64' | 'int64' | 'double' | 'string' | 'bool';
export type Kind = Scalar | Shape;

const status = 'uint32';
const DONE = { status } as const;
const GROUP = { group_id: 'uint32' } as const;
const GPU = { gpu_index: 'uint32' } as const;
const JOB = { job_id: 'string' } as const;
const FIELD_GROUP = { field_group_id: 'uint32' } as const;
const VERSION = { status, version: 'string' } as const;
const VALUE = {
  field_id: 'uint32',
  rdc_status: 'uint32',
  ts: 'uint64',
  type: 'uint32',
  l_int: 'uint64',
  dbl: 'double',
  str: 'string',
} as const;
const SUMMARY = { max_value: 'uint64', min_value: 'uint64', average: 'uint64', standard_deviation: 'double' } as const;
const USAGE = {
  gpu_id: 'uint32',
  start_time: 'uint64',
  end_time: 'uint64',
  energy_consumed: 'uint64',
  power_usage: SUMMARY,
  gpu_clock: SUMMARY,
  gpu_utilization: SUMMARY,
  max_gpu_memory_used: 'uint64',
  memory_utilization: SUMMARY,
  ecc_correct: 'uint64',
  ecc_uncorrect: 'uint64',
  pcie_tx: SUMMARY,
  pcie_rx: SUMMARY,
  memory_clock: SUMMARY,
  gpu_temperature: SUMMARY,
  pcie_total: SUMMARY,
} as const;
const PROCESS = { pid: 'uint32', process_name: 'string', start_time: 'uint64', stop_time: 'uint64' } as const;
const DETAIL = { msg: 'string', code: 'uint32' } as const;
const DIAG_CONFIG = { config: 'string', config_size: 'uint32' } as const;
const TEST_RESULT = {
  status,
  details: DETAIL,
  test_case: 'uint32',
  per_gpu_result_count: 'uint32',
  gpu_results: [{ ...GPU, gpu_result: DETAIL }],
  info: 'string',
} as const;
const CONDITION = { type: 'uint32', value: 'int64' } as const;
const POLICY = { condition: CONDITION, action: 'uint32' } as const;
const INCIDENT = { ...GPU, component: 'uint32', health: 'uint32', error: DETAIL } as const;
const LINK = {
  ...GPU,
  weight: 'uint64',
  min_bandwidth: 'uint64',
  max_bandwidth: 'uint64',
  hops: 'uint64',
  link_type: 'uint32',
  p2p_accessible: 'bool',
} as const;
const LINK_STATES = { ...GPU, num_of_links: 'uint32', link_types: 'uint32', link_states: ['uint32'] } as const;
const SETTING = { type: 'uint32', target_value: 'uint64' } as const;

/** Each call's request and reply. The odd spellings are RDC's. */
export const CALLS = {
  VerifyConnection: [{ magic_num: 'uint64' }, { echo_magic_num: 'uint64' }],
  GetAllDevices: [{}, { status, gpus: ['uint32'] }],
  GetDeviceAttributes: [GPU, { status, attributes: { device_name: 'string' } }],
  GetComponentVersion: [{ component_index: 'uint32' }, VERSION],
  GetMixedComponentVersion: [{ component_id: 'uint32' }, VERSION],
  GetNumPartition: [GPU, { status, num_partition: 'uint32' }],
  GetInstanceProfile: [
    { entity_index: 'uint32', resource_type: 'uint32' },
    { status, partition_resource: 'uint32', num_partitions_share_resource: 'uint32' },
  ],
  GetTopology: [GPU, { status, toppology: { num_of_gpus: 'uint32', link_infos: [LINK], numa_node: 'uint32' } }],
  GetLinkStatus: [{}, { status, linkstatus: { num_of_gpus: 'uint32', gpus: [LINK_STATES] } }],
  CreateGpuGroup: [
    { type: 'uint32', group_name: 'string' },
    { status, ...GROUP },
  ],
  AddToGpuGroup: [{ ...GROUP, ...GPU }, DONE],
  GetGpuGroupInfo: [GROUP, { status, group_name: 'string', entity_ids: ['uint32'] }],
  GetGroupAllIds: [{}, { status, group_ids: ['uint32'] }],
  DestroyGpuGroup: [GROUP, DONE],
  CreateFieldGroup: [
    { field_ids: ['uint32'], field_group_name: 'string' },
    { status, ...FIELD_GROUP },
  ],
  GetFieldGroupInfo: [FIELD_GROUP, { status, filed_group_name: 'string', field_ids: ['uint32'] }],
  GetFieldGroupAllIds: [{}, { status, field_group_ids: ['uint32'] }],
  DestroyFieldGroup: [FIELD_GROUP, DONE],
  WatchFields: [
    { ...GROUP, ...FIELD_GROUP, update_freq: 'uint64', max_keep_age: 'double', max_keep_samples: 'uint32' },
    DONE,
  ],
  UnWatchFields: [{ ...GROUP, ...FIELD_GROUP }, DONE],
  UpdateAllFields: [{ wait_for_update: 'uint32' }, DONE],
  GetLatestFieldValue: [
    { ...GPU, field_id: 'uint32' },
    { status, ...VALUE },
  ],
  GetFieldSince: [
    { ...GPU, field_id: 'uint32', since_time_stamp: 'uint64' },
    { status, next_since_time_stamp: 'uint64', ...VALUE },
  ],
  StartJobStats: [{ ...GROUP, ...JOB, update_freq: 'uint64' }, DONE],
  GetJobStats: [
    JOB,
    { status, num_gpus: 'uint32', summary: USAGE, gpus: [USAGE], num_processes: 'uint32', processes: [PROCESS] },
  ],
  StopJobStats: [JOB, DONE],
  RemoveJob: [JOB, DONE],
  RemoveAllJob: [{}, DONE],
  DiagnosticRun: [
    { ...GROUP, level: 'uint32', ...DIAG_CONFIG },
    { status, response: { results_count: 'uint32', diag_info: [TEST_RESULT] }, log: 'string' },
  ],
  DiagnosticTestCaseRun: [
    { ...GROUP, test_case: 'uint32', ...DIAG_CONFIG },
    { status, result: TEST_RESULT, log: 'string' },
  ],
  SetPolicy: [{ ...GROUP, policy: POLICY }, DONE],
  GetPolicy: [GROUP, { status, response: { count: 'uint32', policies: [POLICY] } }],
  DeletePolicy: [{ ...GROUP, condition_type: 'uint32' }, DONE],
  RegisterPolicy: [GROUP, { status, version: 'uint32', condition: CONDITION, ...GROUP, value: 'uint64' }],
  UnRegisterPolicy: [GROUP, DONE],
  SetHealth: [{ ...GROUP, components: 'uint32' }, DONE],
  GetHealth: [GROUP, { status, components: 'uint32' }],
  CheckHealth: [
    GROUP,
    { status, response: { overall_health: 'uint32', incidents_count: 'uint32', incidents: [INCIDENT] } },
  ],
  ClearHealth: [GROUP, DONE],
  SetConfig: [{ ...GROUP, setting: SETTING }, DONE],
  GetConfig: [
    { ...GROUP, num_of_settings: 'uint32' },
    { status, settings: [SETTING] },
  ],
  ClearConfig: [GROUP, DONE],
} as const satisfies Record<string, readonly [Shape, Shape]>;

export type CallName = keyof typeof CALLS;

/** Those that answer with a stream. */
export const STREAMS: readonly string[] = ['DiagnosticRun', 'DiagnosticTestCaseRun', 'RegisterPolicy'];

/** A message as it arrives. A 64-bit integer is its digits, and a message that was left out is null. */
export type Received<K> = K extends readonly [infer Each]
  ? NonNullable<Received<Each>>[]
  : K extends 'uint64' | 'int64' | 'string'
    ? string
    : K extends 'bool'
      ? boolean
      : K extends Scalar
        ? number
        : { -readonly [Field in keyof K]: Received<K[Field]> } | null;

export type Sent<K> = K extends readonly [infer Each]
  ? readonly Sent<Each>[]
  : K extends 'uint64' | 'int64'
    ? number | string
    : K extends Scalar
      ? Received<K>
      : { [Field in keyof K]?: Sent<K[Field]> };

export type RequestOf<Name extends CallName> = (typeof CALLS)[Name][0];
export type ReplyOf<Name extends CallName> = (typeof CALLS)[Name][1];

export const STATUS = {
  ok: 0,
  notSupported: 1,
  driverError: 2,
  badParameter: 5,
  notFound: 6,
  conflict: 7,
  clientError: 8,
  exists: 9,
  limit: 10,
  noResources: 11,
  noData: 13,
  noPermission: 14,
  unknown: 0xffffffff,
} as const;

/** RDC's replies have no room for a reason, so it travels in this trailer. */
export const REASON_TRAILER = 'gfxkit-reason';
/** It is there when the values are simulated. */
export const SIMULATED_TRAILER = 'gfxkit-simulated';
/** What RDC puts in a 64-bit figure that it does not have. */
export const NOT_AVAILABLE = '18446744073709551615';

export class RdcError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

const PARTITION_ROLE = 1 << 27;

/** RDC's number for one partition of a GPU. A whole GPU's is its index. */
export const partitionEntity = (gpu: number, partition: number): number => PARTITION_ROLE | (partition << 11) | gpu;

export const splitEntity = (entity: number): [gpu: number, partition?: number] =>
  entity >>> 21 === PARTITION_ROLE >>> 21 ? [entity & 0x7ff, (entity >>> 11) & 0x3ff] : [entity];
