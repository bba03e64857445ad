import { Missing } from '../../core/reading.js';
import type { MetricsTable } from '../metrics-table.js';
import type { GpuReader } from '../reader.js';
import {
  field,
  mean,
  member,
  members,
  numberFile,
  present,
  refine,
  type Series,
  type Source,
  trimmed,
  wholeTable,
} from './field.js';

const MEGA = 1e6;
const MAX_PARTITIONS = 8;
// Van Gogh's firmware has given both percent and hundredths in its table, and the driver's own file is right on both.
const VAN_GOGH = ['0x163f', '0x1435'];

const percent = (source: Source<number>): Source<number> =>
  refine(source, (value) => (value >= 0 && value <= 100 ? value : new Missing(`${source.from} is not a percentage`)));

const isVanGogh = ({ gpu }: GpuReader): boolean => VAN_GOGH.includes(gpu.device_id ?? '');

const activity = (name: string): Source<number> =>
  percent(refine(member(name, [1, 100, 1]), (value, reader) => (isVanGogh(reader) ? undefined : value)));

const vanGoghActivity = percent(
  refine(member('average_gfx_activity'), (raw, reader) =>
    isVanGogh(reader) ? raw / (raw > 100 ? 100 : 1) : undefined,
  ),
);

/** An engine's instances across the GPU. Tables 1.6 to 1.8 list them by partition. */
function acrossPartitions(table: MetricsTable, name: string): Series | undefined {
  if (table.has(name)) return trimmed(table.values(name));
  let values: number[] = [];
  const count = Math.min(table.value('num_partition') || MAX_PARTITIONS, MAX_PARTITIONS);
  for (let at = 0; at < count && table.has(`xcp${at}.${name}`); at++) {
    values = values.concat(present(table.values(`xcp${at}.${name}`)));
  }
  return values.length > 0 ? values : undefined;
}

const instances = (name: string): Source<Series> => refine(wholeTable(name), (table) => acrossPartitions(table, name));
const videoEngines = [members('vcn_activity'), instances('vcn_busy')];
const bytesPerSecond = (name: string) => refine(member(name), (megabytes) => megabytes * MEGA);

export const ACTIVITY_FIELDS = {
  gfx_activity_percent: field('Time that the graphics and compute cores were busy', [
    activity('average_gfx_activity'),
    percent(numberFile('gpu_busy_percent')),
    vanGoghActivity,
  ]),
  memory_activity_percent: field('Time that the memory controller was busy', [
    activity('average_umc_activity'),
    percent(numberFile('mem_busy_percent')),
  ]),
  video_activity_percent: field('Time that the video engines were busy', [
    ...videoEngines.map((source) => percent(refine(source, mean))),
    percent(numberFile('vcn_busy_percent')),
    activity('average_mm_activity'),
    activity('average_vcn_activity'),
  ]),
  xcd_activity_percent: field('Time that each compute die was busy', [instances('gfx_busy_inst')], { each: 'xcd' }),
  vcn_activity_percent: field('Time that each video engine was busy', videoEngines, { each: 'engine' }),
  jpeg_activity_percent: field(
    'Time that each JPEG engine was busy',
    [members('jpeg_activity'), instances('jpeg_busy')],
    {
      each: 'engine',
    },
  ),
  npu_activity_percent: field(
    "Time that each column of an APU's neural processor was busy",
    [members('average_ipu_activity')],
    {
      each: 'column',
    },
  ),
  cpu_core_activity_percent: field(
    'Time that each CPU core of an APU was awake',
    [members('average_core_c0_activity')],
    {
      each: 'core',
    },
  ),
  dram_read_bytes_per_s: field("Reads from an APU's memory", [bytesPerSecond('average_dram_reads')]),
  dram_write_bytes_per_s: field("Writes to an APU's memory", [bytesPerSecond('average_dram_writes')]),
};
