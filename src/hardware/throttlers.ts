export type ThrottleCause = 'power' | 'current' | 'thermal' | 'prochot' | 'other';

/** A run of bits in `indep_throttle_status`, from Linux, pm/swsmu/inc/amdgpu_smu.h: first bit, cause, names. */
const BIT_RUNS: [number, ThrottleCause, string][] = [
  [0, 'power', 'ppt0 ppt1 ppt2 ppt3 spl fppt sppt sppt_apu'],
  [16, 'current', 'tdc_gfx tdc_soc tdc_mem tdc_vdd tdc_cvip edc_cpu edc_gfx apcc'],
  [32, 'thermal', 'temp_gpu temp_core temp_mem temp_edge temp_hotspot temp_soc temp_vr_gfx temp_vr_soc'],
  [40, 'thermal', 'temp_vr_mem0 temp_vr_mem1 temp_liquid0 temp_liquid1 vrhot0 vrhot1'],
  [46, 'prochot', 'prochot_cpu prochot_gfx'],
  [56, 'other', 'ppm fit'],
];

export interface Throttler {
  name: string;
  cause: ThrottleCause;
}

export const THROTTLER_BITS: ReadonlyMap<number, Throttler> = new Map(
  BIT_RUNS.flatMap(([first, cause, names]) =>
    names.split(' ').map((name, at) => [first + at, { name, cause }] as const),
  ),
);

/** Tables from 1.6, and 3.0, have no flags. They count the time that each limiter was active. */
export const RESIDENCY_COUNTERS: readonly (Throttler & { member: string })[] = [
  { member: 'ppt_residency_acc', name: 'ppt', cause: 'power' },
  { member: 'socket_thm_residency_acc', name: 'temp_socket', cause: 'thermal' },
  { member: 'vr_thm_residency_acc', name: 'temp_vr', cause: 'thermal' },
  { member: 'hbm_thm_residency_acc', name: 'temp_hbm', cause: 'thermal' },
  { member: 'prochot_residency_acc', name: 'prochot', cause: 'prochot' },
  { member: 'throttle_residency_spl', name: 'spl', cause: 'power' },
  { member: 'throttle_residency_fppt', name: 'fppt', cause: 'power' },
  { member: 'throttle_residency_sppt', name: 'sppt', cause: 'power' },
  { member: 'throttle_residency_thm_core', name: 'temp_core', cause: 'thermal' },
  { member: 'throttle_residency_thm_gfx', name: 'temp_gpu', cause: 'thermal' },
  { member: 'throttle_residency_thm_soc', name: 'temp_soc', cause: 'thermal' },
  { member: 'throttle_residency_prochot', name: 'prochot', cause: 'prochot' },
];
