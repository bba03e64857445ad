import { expect, test } from 'vitest';
import { suggest } from '../../src/core/suggest.js';
import {
  formatByteRate,
  formatBytes,
  formatCount,
  formatNanoseconds,
  parseMilliseconds,
} from '../../src/core/units.js';

test('quantities get three digits and the unit that fits', () => {
  expect([0, 1023, 1024, 1536, 192 * 2 ** 30].map(formatBytes)).toEqual([
    '0 B',
    '1023 B',
    '1 KiB',
    '1.50 KiB',
    '192 GiB',
  ]);
  expect([999, 999_999, 43_062_042].map(formatNanoseconds)).toEqual(['999 ns', '1.00 ms', '43.1 ms']);
  expect(formatByteRate(5.3e12)).toBe('5.30 TB/s');
  expect([999, -250_811, 1e6].map(formatCount)).toEqual(['999', '-250,811', '1,000,000']);
});

test('durations take a unit, or are seconds', () => {
  expect(['250ms', '1.5s', '2', '2M', '.5 s'].map(parseMilliseconds)).toEqual([250, 1500, 2000, 120_000, 500]);
  for (const text of ['', 'soon', '-1s', '1x']) expect(() => parseMilliseconds(text)).toThrow('is not a duration');
});

test('a typo gets the nearest names, and nonsense gets none', () => {
  expect(suggest('powr_w', ['power_w', 'fan_rpm'])).toBe('Did you mean power_w?');
  expect(suggest('zzzzzz', ['power_w', 'fan_rpm'])).toBeUndefined();
});
