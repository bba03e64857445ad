import { expect, test } from 'vitest';
import { median, percentOf, quantileOfSorted, sum, Tally } from '../../src/core/statistics.js';

test('quantiles interpolate, and nothing has none', () => {
  expect([median([10, 1, 3, 2]), quantileOfSorted([0, 10], 0.95), median([])]).toEqual([2.5, 9.5, null]);
  expect([sum([1, 2]), percentOf(1, 4), percentOf(0, 0)]).toEqual([3, 25, null]);
});

test('a tally keeps its spread far from zero', () => {
  const tally = new Tally();
  expect([tally.mean, tally.deviation]).toEqual([null, null]);
  for (const value of [1, 3, 5]) tally.add(1e12 + value);
  expect([tally.min, tally.mean, tally.max, tally.deviation]).toEqual([1e12 + 1, 1e12 + 3, 1e12 + 5, 2]);
});
