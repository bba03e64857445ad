import type { FieldName } from '../device/fields/catalogue.js';

/** The fields that history keeps, in the order of its stored rows. */
export const HISTORY_FIELDS = [
  'power_w',
  'gfx_activity_percent',
  'memory_activity_percent',
  'vram_used_bytes',
  'temperature_edge_c',
  'temperature_hotspot_c',
  'temperature_memory_c',
  'gfx_clock_mhz',
  'memory_clock_mhz',
  'pcie_traffic_bytes_per_s',
  'throttled',
] as const satisfies FieldName[];

/** The fields that are read at every interval, however short. The rest are read at most ten times a second. */
export const PULSE_FIELDS = [...HISTORY_FIELDS, 'energy_j'] as const satisfies FieldName[];

export type HistoryField = (typeof HISTORY_FIELDS)[number];
export type PulseField = (typeof PULSE_FIELDS)[number];

/** Where each field is in a pulse. */
export const AT = Object.fromEntries(PULSE_FIELDS.map((name, at) => [name, at])) as Record<PulseField, number>;

/** Two samples further apart than this have a gap between them, and nothing is interpolated over it. */
export const gapAfterMs = (intervalMs: number): number => Math.max(2500, 2.5 * intervalMs);
