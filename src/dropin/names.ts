import { PERFORMANCE_LEVELS } from '../device/parse/levels.js';
import { choice } from './argparse.js';
import type { Device } from './device.js';

/** In the order in which rocm-smi numbers them, from 1. */
export const PROFILES = ['CUSTOM', 'VIDEO', 'POWER_SAVING', 'COMPUTE', 'VR', '3D_FULL_SCREEN', 'BOOTUP_DEFAULT'];

/** The levels that AMD's programs name otherwise than the driver. */
const LEVEL_NAMES: Record<string, string> = {
  profile_standard: 'stable_std',
  profile_peak: 'stable_peak',
  profile_min_mclk: 'stable_min_mclk',
  profile_min_sclk: 'stable_min_sclk',
  perf_determinism: 'determinism',
};

export function performanceLevel(device: Device): string | undefined {
  const level = device.field('performance_level');
  return level && (LEVEL_NAMES[level] ?? level);
}

/** A performance level by the driver's name or by AMD's programs'. */
export const levelNamed = (word: string | undefined): string =>
  choice(
    word,
    Object.fromEntries(
      PERFORMANCE_LEVELS.flatMap((level) => [LEVEL_NAMES[level] ?? level, level].map((name) => [name, level])),
    ),
  );

/** A profile by rocm-smi's number, by amd-smi's name for its mask, or by the driver's name. */
export const profileNamed = (word = ''): string =>
  /^\d+$/.test(word)
    ? (PROFILES[Number(word) - 1] ?? word)
    : word.replace(/_MASK$/i, '').replace(/^(THREE_D|3D)_FULL_SCR$/i, '3D_FULL_SCREEN');

/** A fan's level up to 255, or a percentage. */
export const fanPercent = (word: string, level: number): number => (word.endsWith('%') ? level : (level / 255) * 100);
