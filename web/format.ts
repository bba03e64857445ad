import { formatNanoseconds } from '../src/core/units.js';

export {
  formatBytes,
  formatChange,
  formatCount,
  formatEnergy,
  formatNumber,
  formatPercent,
  formatSeconds,
  formatShort,
  formatValue,
  hours as formatHours,
  plural,
} from '../src/core/units.js';
export { boundName } from '../src/counters/bound.js';
export { ACTION_TEXTS } from '../src/device/kernel-log/diagnoses.js';
export { shortName, usedOfTotal, valueText } from '../src/terminal/device/values.js';

/** Reports write "10 us", for any terminal. */
export const withMicro = (text: string): string => text.replace(/(?<=\d )us\b/g, 'µs');
export const formatTime = (ns: number): string => withMicro(formatNanoseconds(ns));

export const formatDate = (ms: number | string): string =>
  new Date(ms).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

/** Only a plain word is changed, never a path or a name from code. */
export const capitalised = (text: string): string =>
  text.replace(/^[a-z](?=[a-z]*([ ,]|$))/, (letter) => letter.toUpperCase());

const ACRONYMS = /\b(ecc|xgmi|gfx|vram|gtt|cpu|gpu|npu|hbm|xcd|aid|vcn|jpeg|numa|vbios|oam|dram|vr|id|gemm)\b/g;
const UNIT_SUFFIX = /_(bytes_per_s|gt_per_s|gbit_per_s|percent|bytes|lanes|bits|mhz|rpm|mv|c|w|j)$/;

/** `vram_used_bytes` as "VRAM used". */
export const titleOf = (key: string): string =>
  capitalised(
    key
      .replace(UNIT_SUFFIX, '')
      .replaceAll('_', ' ')
      .replace(ACRONYMS, (word) => word.toUpperCase())
      .replace('pcie', 'PCIe')
      .replace('soc ', 'SoC '),
  );
