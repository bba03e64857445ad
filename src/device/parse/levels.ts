// The pp_dpm_* files, from Linux, pm/amdgpu_pm.c: a level a line, with a star on the current one.

export interface Level {
  /** The number to write to select it. Null for the "S:" row, the clock in deep sleep. */
  index: number | null;
  current: boolean;
}

export interface ClockLevel extends Level {
  mhz: number;
}

export interface PcieLevel extends Level {
  speed_gt_per_s: number;
  lanes: number;
}

function parseLevels<T>(text: string, pattern: RegExp, values: (match: string[]) => T): (T & Level)[] | undefined {
  const levels = text.split('\n').flatMap((line) => {
    const [, index, rest = ''] = /^\s*(\d{1,3}|S):\s*(.*)/.exec(line) ?? [];
    const match = pattern.exec(rest);
    return match
      ? [{ index: index === 'S' ? null : Number(index), current: rest.includes('*'), ...values(match) }]
      : [];
  });
  return levels.length > 0 ? levels : undefined;
}

/** "1: 800Mhz *" */
export const parseClockLevels = (text: string): ClockLevel[] | undefined =>
  parseLevels(text, /^(\d{1,6}) ?mhz/i, ([, mhz]) => ({ mhz: Number(mhz) }));

/** "1: 16.0GT/s, x16 619Mhz *" */
export const parsePcieLevels = (text: string): PcieLevel[] | undefined =>
  parseLevels(text, /^(\d{1,3}(?:\.\d)?) ?GT\/s, x(\d{1,2})/, ([, speed, lanes]) => ({
    speed_gt_per_s: Number(speed),
    lanes: Number(lanes),
  }));

/** "16.0 GT/s PCIe" in `current_link_speed`. */
export function parseLinkSpeed(text: string): number | undefined {
  return Number(/^(\d{1,3}(?:\.\d)?) GT\/s/.exec(text)?.[1]) || undefined;
}

/** What `power_dpm_force_performance_level` takes. */
export const PERFORMANCE_LEVELS = [
  'auto',
  'low',
  'high',
  'manual',
  'profile_standard',
  'profile_peak',
  'profile_min_mclk',
  'profile_min_sclk',
  'perf_determinism',
] as const;
