import { expect, test } from 'vitest';
import { findChip, peakOpsPerSecond } from '../../src/hardware/chips.js';

test.each([
  ['MI100', 'fp16', 184.6],
  ['MI210', 'fp64', 45.3],
  ['MI300A', 'bf16', 980.6],
  ['MI300X', 'bf16', 1307.4],
  ['MI325X', 'fp8', 2614.9],
  ['MI355X', 'fp4', 10066.3],
  ['RX 7900 XTX', 'fp32', 61.4],
])('%s peaks in %s at its data sheet figure', (name, type, teraOps) => {
  expect(peakOpsPerSecond(findChip({ name }), type) / 1e12).toBeCloseTo(teraOps, 1);
});

test('the strongest clue names the product', () => {
  expect(findChip({ deviceId: 29861, name: 'MI300', gfx: 'gfx942', computeUnits: 304 }).name).toBe('MI325X');
  expect(findChip({ name: 'AMD Instinct MI250X' }).name).toBe('MI250X');
  expect(findChip({ gfx: 'gfx942:sramecc+:xnack-', computeUnits: 228 }).name).toBe('MI300A');
  expect(findChip({ name: 'NVIDIA H100', computeUnits: 120 })).toBeUndefined();
});
