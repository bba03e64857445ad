import { InputError } from './errors.js';

/** About three significant digits, and no exponent: 0.12, 1.23, 12.3, 1234. */
export function formatNumber(value: number): string {
  const size = Math.abs(value);
  if (Number.isInteger(value) || size >= 99.95) return value.toFixed(0);
  return value.toFixed(size >= 9.995 ? 1 : 2);
}

function scaled(value: number, step: number, units: readonly string[]): string {
  let rest = value;
  let index = 0;
  while (Math.abs(rest) >= step - 0.5 && index < units.length - 1) {
    rest /= step;
    index++;
  }
  return `${formatNumber(rest)} ${units[index]}`;
}

/** Sizes are binary, as the driver reports them. */
export const formatBytes = (bytes: number): string => scaled(bytes, 1024, ['B', 'KiB', 'MiB', 'GiB', 'TiB']);

/** Rates are decimal, as data sheets give them. */
export const formatByteRate = (bytesPerSecond: number): string =>
  scaled(bytesPerSecond, 1000, ['B/s', 'kB/s', 'MB/s', 'GB/s', 'TB/s']);

export const formatNanoseconds = (ns: number): string => scaled(ns, 1000, ['ns', 'us', 'ms', 's']);

/** 1234567 as "1,234,567". `toLocaleString` would add 18 ms to start-up. */
export const formatCount = (count: number): string => count.toFixed(0).replace(/\B(?=(\d{3})+$)/g, ',');

export const hex = (value: number | bigint, digits: number): string => value.toString(16).padStart(digits, '0');

export const plural = (count: number, noun: string, many = `${noun}s`): string =>
  `${formatCount(count)} ${count === 1 ? noun : many}`;

const MILLISECONDS = { ns: 1e-6, us: 1e-3, ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** "250ms", "1.5s" or "2m" in milliseconds. A bare number is seconds. */
export function parseMilliseconds(text: string): number {
  const match = /^(\d+\.?\d*|\.\d+) ?(ns|us|ms|s|m|h|d)?$/.exec(text.trim().toLowerCase());
  if (!match) throw new InputError(`"${text}" is not a duration`, 'Write it as 250ms, 1.5s or 2m.');
  return Number(match[1]) * MILLISECONDS[(match[2] ?? 's') as keyof typeof MILLISECONDS];
}

export function formatSeconds(seconds: number): string {
  if (seconds < 120) return `${formatNumber(seconds)} s`;
  return seconds < 7200 ? `${formatNumber(seconds / 60)} min` : `${formatNumber(seconds / 3600)} h`;
}

export function formatEnergy(joules: number): string {
  if (joules < 1000) return `${formatNumber(joules)} J`;
  return joules < 3.6e6 ? `${formatNumber(joules / 1000)} kJ` : `${formatNumber(joules / 3.6e6)} kWh`;
}

export const hours = (value: number): string => (value < 0.1 && value > 0 ? value.toPrecision(2) : formatNumber(value));

export function formatValue(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e13 || (size > 0 && size < 0.01)) return value.toExponential(2);
  return size >= 1000 ? formatCount(value) : formatNumber(value);
}

export const formatPercent = (percent: number): string => `${percent.toFixed(Math.abs(percent) < 9.95 ? 1 : 0)}%`;

export const formatChange = (percent: number): string => `${percent > 0 ? '+' : ''}${percent.toFixed(1)}%`;

/** 1234567 as "1.23M", where there is little room. */
export function formatShort(value: number): string {
  const thousands = Math.min(4, Math.max(0, Math.floor(Math.log10(Math.abs(value) || 1) / 3)));
  return formatNumber(value / 1000 ** thousands) + ['', 'k', 'M', 'G', 'T'][thousands];
}
