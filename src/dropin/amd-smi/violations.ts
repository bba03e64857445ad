import { isMissing } from '../../core/reading.js';
import type { Series } from '../../device/fields/field.js';
import { NEEDS_BASELINE } from '../../device/reader.js';
import type { Device } from '../device.js';
import type { Context } from './command.js';
import { amount, type Tree, type Value } from './report.js';

/** The firmware counts in milliseconds, so this gives shares to about 2%. */
const WINDOW_MS = 50;

/** amd-smi's name for each limiter, and the member that counts its time. */
const LIMITERS = {
  prochot: 'prochot_residency_acc',
  ppt: 'ppt_residency_acc',
  socket_thermal: 'socket_thm_residency_acc',
  vr_thermal: 'vr_thm_residency_acc',
  hbm_thermal: 'hbm_thm_residency_acc',
  gfx_clk_below_host_limit: 'gfx_below_host_limit_acc',
  gfx_clk_below_host_limit_power: 'gfx_below_host_limit_ppt_acc',
  gfx_clk_below_host_limit_thermal: 'gfx_below_host_limit_thm_acc',
  total_gfx_clk_below_host_limit: 'gfx_below_host_limit_total_acc',
  low_utilization: 'gfx_low_utilization_acc',
};
export type Limiter = keyof typeof LIMITERS;

const isByDie = (limiter: Limiter): boolean => LIMITERS[limiter].startsWith('gfx');

/** A list for each partition, or for a limiter of the whole GPU one list of one. */
function counts(device: Device, limiter: Limiter): Series[] | undefined {
  const member = LIMITERS[limiter];
  if (isByDie(limiter)) return device.byPartition(member);
  return device.table?.has(member) ? [device.table.values(member)] : undefined;
}

const clockOf = (device: Device): number | undefined => device.table?.value('accumulation_counter');

/** The percentage of the time since the last look for which the limiter was active. */
export function shares(device: Device, limiter: Limiter): Series[] | undefined {
  return counts(device, limiter)?.map((series, at) => {
    const change = device.reader.change(`${limiter} ${at}`, [...series, clockOf(device) ?? null]);
    const ticks = isMissing(change) ? null : change.by.at(-1);
    return series.map((_, die) => {
      const active = isMissing(change) ? null : (change.by[die] ?? null);
      return active === null || !ticks ? null : Math.min(100, (100 * active) / ticks);
    });
  });
}

/** Shares need two looks. If this is the first, it waits, once for all GPUs, and looks again. */
export function settleShares({ devices, monitor }: Context): void {
  const counting = devices.filter((device) => clockOf(device) !== undefined);
  const isFirst = counting.map(({ reader }) => reader.change('first look', []) === NEEDS_BASELINE).includes(true);
  if (!isFirst) return;
  for (const device of counting) {
    for (const limiter of Object.keys(LIMITERS)) shares(device, limiter as Limiter);
    device.field('throttled');
  }
  monitor.host.sleep(WINDOW_MS);
  for (const reader of new Set(counting.map((device) => device.reader))) {
    reader.begin();
    reader.keepOpen = false;
  }
  for (const { reader } of counting) reader.change('first look', []);
}

export const activeText = (percent: number): string => (percent > 0 ? 'ACTIVE' : 'NOT ACTIVE');

export function shaped(limiter: Limiter, all: Series[] | undefined, show: (value: number) => Value): Value {
  const lists = all?.map((series) => series.map((value) => (value === null ? value : show(value))));
  return isByDie(limiter) && lists ? Object.fromEntries(lists.map((list, at) => [`xcp_${at}`, list])) : lists?.[0]?.[0];
}

export function violations(device: Device): Tree {
  const tree: Tree = { accumulation_counter: clockOf(device) };
  const limiters = (Object.keys(LIMITERS) as Limiter[]).map((name) => ({ name, percents: shares(device, name) }));
  for (const { name } of limiters) tree[`${name}_accumulated`] = shaped(name, counts(device, name), Number);
  for (const { name, percents } of limiters) tree[`${name}_violation_status`] = shaped(name, percents, activeText);
  for (const { name, percents } of limiters)
    tree[`${name}_violation_activity`] = shaped(name, percents, (value) => amount(value, '%'));
  return tree;
}
