// A block for each row, with reductions across its threads.
import { f32, i32, kernel, openDevice, Philox, reduce } from 'gfxkit/compute';

const softmax = kernel({ name: 'softmax', args: [f32.array, i32] }, (gpu, x, width) => {
  const { blockIdx, blockSize, threadId, blockMax, blockSum, exp, f32, max } = gpu;
  const row = blockIdx.x * width;
  let top = f32(-Infinity);
  for (let i = threadId; i < width; i += blockSize) top = max(top, x[row + i]);
  top = blockMax(top);
  let sum = f32(0);
  for (let i = threadId; i < width; i += blockSize) sum += exp(x[row + i] - top);
  sum = blockSum(sum);
  for (let i = threadId; i < width; i += blockSize) x[row + i] = exp(x[row + i] - top) / sum;
});

const [rows, width] = [512, 1000];
const device = await openDevice();
const x = new Philox(1).normal(device, f32, rows * width);
device.launch(softmax, { grid: rows }, x, width);
const [total] = await reduce(device, x).read();
console.log(`each of ${rows} rows sums to ${(total / rows).toFixed(4)}`);
