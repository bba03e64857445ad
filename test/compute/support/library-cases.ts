// Every library function against a plain reference. `size` is the length of the long inputs.
import { expect } from 'vitest';
import {
  argsort,
  bf16,
  convert,
  f16,
  f32,
  f64,
  fill,
  gemm,
  helper,
  histogram,
  i8,
  i32,
  i64,
  list,
  map,
  Philox,
  range,
  reduce,
  scan,
  seeded,
  select,
  sort,
  sortPairs,
  u8,
  u32,
} from './compute.js';

const integers = (length, span, seed = 1) => {
  const random = seeded(seed);
  return range(length, () => Math.floor(random() * span) - (span >> 1));
};
const offsetsOf = (size) => [0, 0, 1, 70, 70, size - 300, size];
const pieces = (values, offsets) => offsets.slice(1).map((end, at) => values.slice(offsets[at], end));
const total = (values) => values.reduce((a, b) => a + b, 0);
const running = (values, combine) => {
  let last;
  return values.map((value, at) => {
    last = at === 0 ? value : combine(last, value);
    return last;
  });
};
/** Faster than toEqual on long arrays, and names the first difference. */
async function expectArray(array, expected) {
  const found = await array.read();
  const at = expected.findIndex((value, index) => !Object.is(value, found[index]));
  expect({ length: found.length, at, value: found[at] }).toEqual({
    length: expected.length,
    at: -1,
    value: expected[at],
  });
}

function product(a, b, { m, n, k, batch = 1, transposeA, transposeB }) {
  return range(batch * m * n, (at) => {
    const [matrix, row, column] = [Math.floor(at / (m * n)), Math.floor(at / n) % m, at % n];
    const [firstA, firstB] = [a.length > m * k ? matrix * m * k : 0, b.length > k * n ? matrix * k * n : 0];
    let sum = 0;
    for (let i = 0; i < k; i++)
      sum +=
        a[firstA + (transposeA ? i * m + row : row * k + i)] *
        b[firstB + (transposeB ? column * k + i : i * n + column)];
    return sum;
  });
}

const axpy = map({ args: [f32, f32.array, f16.array], out: f32 }, ({ max }, a, x, y) => max(a * x + y, 0));
const lastNonZero = { combine: helper((_, a, b) => (b === 0 ? a : b)), identity: 0 };
const isOdd = helper((_, value) => (value & 1) === 1);

export const LIBRARY_CASES = {
  async 'map, fill and convert'(device, size) {
    const [x, y] = [integers(size, 200), integers(size, 200, 2)];
    const onDevice = device.from(f32, x);
    expect(axpy.into(device, onDevice, 3, onDevice, device.from(f16, y))).toBe(onDevice);
    await expectArray(
      onDevice,
      x.map((value, at) => Math.max(3 * value + y[at], 0)),
    );
    expect(await list(fill(device, device.empty(i64, 2), -5n))).toEqual([-5n, -5n]);
    expect(await list(convert(device, device.from(f64, [1.00390625, 1.01171875, -3e39]), bf16))).toEqual([
      1,
      1.015625,
      -Infinity,
    ]);
  },

  async reduce(device, size) {
    const x = integers(size, 256);
    expect(await list(reduce(device, device.from(i8, x)))).toEqual([total(x)]);
    expect(await list(reduce(device, device.from(f64, [3, -7.5, 2]), 'min'))).toEqual([-7.5]);
    expect(await list(reduce(device, device.empty(f64, 0), 'min'))).toEqual([Infinity]);
    const segments = device.from(i32, offsetsOf(size));
    await expectArray(reduce(device, device.from(f32, x), 'sum', { segments }), pieces(x, offsetsOf(size)).map(total));
  },

  async scan(device, size) {
    const x = integers(size, 7);
    const onDevice = device.from(i32, x);
    const sums = (values) => running(values, (a, b) => a + b);
    await expectArray(scan(device, onDevice), sums(x));
    await expectArray(
      scan(device, onDevice, lastNonZero),
      running(x, (a, b) => b || a),
    );
    const segments = device.from(i32, offsetsOf(size));
    const before = pieces(x, offsetsOf(size)).flatMap((piece) => [0, ...sums(piece)].slice(0, -1));
    await expectArray(scan(device, onDevice, 'sum', { segments, exclusive: true }), before);
    expect(await list(scan(device, device.empty(i32, 0)))).toEqual([]);
  },

  async sort(device, size) {
    const x = [
      ...integers(size - 6, 1e6).map((value) => Math.fround(value / 7)),
      NaN,
      -0,
      0,
      Infinity,
      -Infinity,
      1e-42,
    ];
    const keys = device.from(f32, x);
    keys.view(u32).subarray(0, 1).write([0xffc00000]);
    await expectArray(sort(device, keys), [...Float32Array.from(x.with(0, NaN)).sort()]);
    expect(await list(sort(device, device.empty(f32, 0)))).toEqual([]);
  },

  async 'sortPairs and argsort, stable and segmented'(device, size) {
    const x = integers(size, 200);
    const keys = device.from(i8, x);
    const descending = (indices) => indices.toSorted((a, b) => x[b] - x[a]);
    await expectArray(argsort(device, keys, { descending: true }), descending(range(size)));
    const order = pieces(range(size), offsetsOf(size)).flatMap(descending);
    const sorted = sortPairs(device, keys, device.from(f64, range(size)), {
      descending: true,
      segments: device.from(i32, offsetsOf(size)),
    });
    await expectArray(sorted.values, order);
    await expectArray(
      sorted.keys,
      order.map((at) => x[at]),
    );
  },

  async select(device, size) {
    const x = integers(size, 1000);
    const odd = (values) => values.filter((value) => value & 1);
    const { values, count, segments } = select(device, device.from(i32, x), isOdd, {
      segments: device.from(i32, offsetsOf(size)),
    });
    expect(await list(count)).toEqual([odd(x).length]);
    await expectArray(values.subarray(0, odd(x).length), odd(x));
    expect(await list(segments)).toEqual(offsetsOf(size).map((end) => odd(x.slice(0, end)).length));
    const flagged = select(device, device.from(i32, [5, 6, 7]), device.from(u8, [2, 0, 1]));
    expect(await list(flagged.values.subarray(0, 2))).toEqual([5, 7]);
  },

  async histogram(device, size) {
    const x = [...integers(size - 1, 120), NaN];
    const counts = (values, bins) => {
      const found = range(bins, () => 0);
      for (const value of values) if (value >= -49 && value < 49) found[Math.floor(((value + 49) * bins) / 98)]++;
      return found;
    };
    const onDevice = device.from(f32, x);
    await expectArray(histogram(device, onDevice, { bins: 49, min: -49, max: 49 }), counts(x, 49));
    const rows = histogram(device, onDevice, {
      bins: 5000,
      min: -49,
      max: 49,
      segments: device.from(i32, offsetsOf(size)),
    });
    await expectArray(
      rows,
      pieces(x, offsetsOf(size)).flatMap((piece) => counts(piece, 5000)),
    );
  },

  async Philox(device) {
    // Random123's known answer for a zero counter and key.
    const random = new Philox(0);
    expect(await list(random.bits(device, 3))).toEqual([0x6627e8d5, 0xe169c58d, 0xbc57ac4c]);
    expect(await list(random.uniform(device, f32, 1))).toEqual([Math.fround(0x9b00dbd8 / 2 ** 32)]);
    const draws = await list(random.normal(device, f64, 4001, { mean: 5, deviation: 2 }));
    expect(total(draws) / 4001).toBeCloseTo(5, 0.7);
    expect(Math.sqrt(total(draws.map((value) => (value - 5) ** 2)) / 4001)).toBeCloseTo(2, 0.7);
  },

  async gemm(device) {
    const shape = { m: 130, n: 131, k: 70 };
    const [a, b, c] = [integers(130 * 70, 9), integers(70 * 131, 9, 2), integers(130 * 131, 9, 3)];
    const out = gemm(device, device.from(f32, a), device.from(f32, b), {
      ...shape,
      alpha: 2,
      beta: 3,
      out: device.from(f32, c),
    });
    await expectArray(
      out,
      product(a, b, shape).map((value, at) => 2 * value + 3 * c[at]),
    );
  },

  async 'batched, transposed gemm of f16'(device) {
    const shape = { m: 5, n: 19, k: 33, batch: 3, transposeA: true, transposeB: true };
    const [a, b] = [integers(3 * 5 * 33, 9), integers(33 * 19, 9, 2)];
    await expectArray(gemm(device, device.from(f16, a), device.from(f16, b), shape), product(a, b, shape));
  },
};
