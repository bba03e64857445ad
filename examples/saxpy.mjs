import { f32, kernel, openDevice } from 'gfxkit/compute';

const saxpy = kernel({ name: 'saxpy', args: [f32, f32.array, f32.array] }, ({ globalIdx }, a, x, y) => {
  const i = globalIdx.x;
  if (i < y.length) y[i] += a * x[i];
});

const device = await openDevice(); // the first GPU, or else the CPU
const x = device.from(f32, [1, 2, 3, 4]);
const y = device.from(f32, [10, 20, 30, 40]);
device.launch(saxpy, { threads: y.length }, 2, x, y);
console.log(await y.read()); // Float32Array(4) [ 12, 24, 36, 48 ]
