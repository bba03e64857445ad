import { DEFAULT_FIELDS, FIELDS, type FieldName } from '../../device/fields/catalogue.js';
import type { Family } from './sink.js';

/** A field's unit, Prometheus's base unit for it, and the fraction that converts one to the other. */
const BASE_UNITS: [suffix: string, base: string, times: number, over: number][] = [
  ['_bytes_per_s', '_bytes_per_second', 1, 1],
  ['_gt_per_s', '_transfers_per_second', 1e9, 1],
  ['_gbit_per_s', '_bytes_per_second', 1e9, 8],
  ['_percent', '_ratio', 1, 100],
  ['_mhz', '_hertz', 1e6, 1],
  ['_mv', '_volts', 1, 1000],
  ['_c', '_celsius', 1, 1],
  ['_w', '_watts', 1, 1],
  ['_j', '_joules', 1, 1],
];

export interface FieldMetric extends Family {
  field: FieldName;
  /** The label that tells the entries of a list or a record apart. */
  each: string | undefined;
  times: number;
  over: number;
}

/** A catalogue field as Prometheus's conventions name it: `power_w` is `gfxkit_gpu_power_watts`. */
export function metricOf(field: FieldName, prefix = 'gfxkit_gpu_'): FieldMetric {
  const { meaning, counter, each } = FIELDS[field];
  const [suffix, base, times, over] = BASE_UNITS.find(([ending]) => field.endsWith(ending)) ?? ['', '', 1, 1];
  const name = `${prefix}${field.slice(0, field.length - suffix.length)}${base}${counter ? '_total' : ''}`;
  return { field, name, help: `${meaning}.`, type: counter ? 'counter' : 'gauge', each, times, over };
}

/** One for each field. Those that hold text never give a series. */
export const GPU_METRICS: readonly FieldMetric[] = DEFAULT_FIELDS.map((field) => metricOf(field));
