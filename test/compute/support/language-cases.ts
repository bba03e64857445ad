// The parts of the language that random programs do not reach, each against a plain reference.
import { expect } from 'vitest';
import { bf16, f16, f32, f64, helper, i8, i32, i64, kernel, list, range, u8, u32, u64 } from './compute.js';

const total = (values) => values.reduce((a, b) => a + b, 0);

const positions = kernel({ name: 'positions', args: [i32.array] }, (gpu, out) => {
  const { globalIdx: at, globalDim: size, threadIdx, blockIdx } = gpu;
  out[(at.z * size.y + at.y) * size.x + at.x] =
    gpu.threadId * 1000 + threadIdx.z * 100 + blockIdx.y * 10 + gpu.gridDim.z;
});

const waves = kernel({ name: 'waves', args: [i32.array, i64.array] }, (gpu, x, out) => {
  const { threadId: t, i64 } = gpu;
  const value = x[t];
  const [before, all] = gpu.blockScan(value, (a, b) => a + b, 0);
  const results = [
    gpu.waveSum(value),
    gpu.waveMax(value),
    gpu.waveScan(value, (a, b) => a + b),
    gpu.blockMin(value),
    before,
    all,
    gpu.shuffleUp(value, 2),
    gpu.shuffleDown(value, 3),
    gpu.shuffleXor(i64(value) << 33, 1),
    gpu.popcount(gpu.ballot(value > 0)),
    gpu.any(value === 48),
    gpu.all(value > -48),
  ];
  results.map((result, at) => (out[t * results.length + at] = i64(result)));
});

const atomics = kernel(
  { name: 'atomics', args: [i32.array, u64.array, i64.array, f32.array, f64.array] },
  (gpu, ints, wide, signed, floats, doubles) => {
    const g = gpu.globalIdx.x;
    const count = gpu.shared(gpu.f32, 1);
    if (gpu.threadId === 0) count[0] = 0;
    gpu.barrier();
    gpu.atomicAdd(count, 0, 1);
    gpu.barrier();
    if (gpu.threadId === 0) gpu.atomicAdd(floats, 0, count[0]);
    gpu.atomicMin(floats, 1, 7.5 - gpu.f32(g));
    gpu.atomicMax(doubles, 0, gpu.f64(g) / 4);
    gpu.atomicAdd(doubles, 1, gpu.atomicExchange(doubles, 2, 1));
    gpu.atomicMax(ints, 0, g);
    gpu.atomicXor(ints, 1, g + 1);
    gpu.atomicAnd(ints, 2, ~(1 << (g & 7)));
    if (gpu.atomicCompareExchange(ints, 3, 0, g + 1) === 0) gpu.atomicAdd(ints, 4, 1);
    gpu.atomicOr(wide, 0, gpu.u64(1) << (g & 63));
    gpu.atomicAdd(signed, 0, -gpu.i64(g));
    gpu.atomicMin(signed, 1, -gpu.i64(g));
  },
);

const edges = kernel(
  { name: 'edges', args: [i32.array, f32.array, i8, u64, f64.array] },
  (gpu, ints, floats, small, big, out) => {
    const { i32, u32, f64 } = gpu;
    const [least, zero, minusOne] = [ints[0], ints[1], ints[2]];
    const results = [
      i32(least / minusOne),
      least % minusOne,
      i32(7 / zero),
      gpu.floor((minusOne * 7) / 2),
      gpu.ceil(7 / (minusOne * -2)),
      least - 1,
      gpu.abs(least),
      i32(floats[0]),
      u32(-floats[0]),
      i32(floats[1]),
      gpu.u8(least + 300),
      gpu.i8(minusOne & 200),
      gpu.clz(zero),
      gpu.clz(big),
      gpu.mulhi(least, 6),
      gpu.bitcast(u32, floats[0]),
      gpu.f16(floats[2]),
      gpu.bf16(floats[2]),
      floats[2] % 0.25 > 0,
      small,
      big >>> 50,
    ];
    results.map((result, at) => (out[at] = f64(result)));
  },
);

const power = helper((_, base, exponent) => {
  if (exponent === 0) return 1;
  let result = base;
  for (let k = 1; k < exponent; k++) result *= base;
  return result;
});
const polynomial = helper({ use: { power, weights: [1, 2, 3] } }, ({ power, weights }, x) => {
  const [a, b, c] = weights.map((weight, exponent) => weight * power(x, exponent));
  return a + b + c;
});
const helped = kernel(
  { name: 'helped', args: [u8.array, f16.array, bf16.array], use: { polynomial, T: f32, SCALE: 0.5 } },
  (gpu, x, halves, brains) => {
    halves[gpu.threadId] = gpu.polynomial(gpu.T(x[gpu.threadId])) * gpu.SCALE;
    brains[gpu.threadId] = gpu.T(gpu.polynomial(x[gpu.threadId]));
  },
);

export const LANGUAGE_CASES = {
  async 'threads know their places in three dimensions'(device) {
    const out = device.zeros(i32, 4 * 6 * 4);
    device.launch(positions, { threads: [4, 6, 4], block: [4, 3, 2] }, out);
    const expected = range(96, (at) => {
      const [x, y, z] = [at % 4, (at >> 2) % 6, Math.floor(at / 24)];
      return (((z % 2) * 3 + (y % 3)) * 4 + x) * 1000 + (z % 2) * 100 + Math.floor(y / 3) * 10 + 2;
    });
    expect(await list(out)).toEqual(expected);
  },

  async 'wave and block operations, with a short last wave'(device) {
    const { waveSize } = device.info;
    const x = range(150, (at) => ((at * 37) % 97) - 48);
    const out = device.zeros(i64, 150 * 12);
    device.launch(waves, { grid: 1, block: 150 }, device.from(i32, x), out);
    const expected = x.flatMap((value, t) => {
      const lane = t % waveSize;
      const wave = x.slice(t - lane, t - lane + waveSize);
      const reduced = [
        total(wave),
        Math.max(...wave),
        total(wave.slice(0, lane + 1)),
        Math.min(...x),
        total(x.slice(0, t)),
        total(x),
      ];
      const moved = [wave[lane - 2] ?? value, wave[lane + 3] ?? value, wave[lane ^ 1] * 2 ** 33];
      return [
        ...reduced,
        ...moved,
        wave.filter((other) => other > 0).length,
        wave.includes(48),
        !wave.includes(-48),
      ].map(BigInt);
    });
    expect(await list(out)).toEqual(expected);
  },

  async atomics(device) {
    const arrays = [
      device.from(i32, [0, 0, -1, 0, 0]),
      device.zeros(u64, 1),
      device.zeros(i64, 2),
      device.zeros(f32, 2),
      device.zeros(f64, 3),
    ];
    device.launch(atomics, { threads: 4096 }, ...arrays);
    const [ints, ...rest] = await Promise.all(arrays.map(list));
    expect(ints.toSpliced(3, 1)).toEqual([4095, 4096, -256, 1]);
    expect(rest).toEqual([[2n ** 64n - 1n], [-8386560n, -4095n], [4096, -4087.5], [1023.75, 4095, 1]]);
  },

  async 'what C leaves undefined has one answer'(device) {
    const out = device.zeros(f64, 21);
    const least = -(2 ** 31);
    device.launch(
      edges,
      { grid: 1, block: 1 },
      device.from(i32, [least, 0, -1]),
      device.from(f32, [2 ** 40, NaN, 0.1]),
      -3,
      2n ** 60n,
      out,
    );
    const integers = [least, 0, 0, -4, 4, 2 ** 31 - 1, least, 2 ** 31 - 1, 0, 0, 44, -56, 32, 3, -3];
    expect(await list(out)).toEqual([...integers, 0x53800000, 0.0999755859375, 0.10009765625, 1, -3, 1024]);
  },

  async 'helpers take their types from each call'(device) {
    const [halves, brains] = [device.empty(f16, 3), device.empty(bf16, 3)];
    device.launch(helped, { grid: 1, block: 3 }, device.from(u8, [0, 2, 255]), halves, brains);
    expect([await list(halves), await list(brains)]).toEqual([
      [0.5, 8.5, Infinity],
      [1, 17, 195584],
    ]);
  },
};

export const twice = kernel({ name: 'twice', args: [u32.array] }, ({ globalIdx }, x) => {
  if (globalIdx.x < x.length) x[globalIdx.x] *= 2;
});
