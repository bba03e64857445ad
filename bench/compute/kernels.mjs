// Textbook kernels, each as gfxkit and its peer take it.
import { f32, i32, kernel } from '../../dist/lib/compute.js';

export const saxpy = kernel({ name: 'saxpy', args: [f32, f32.array, f32.array] }, ({ globalIdx }, a, x, y) => {
  const i = globalIdx.x;
  if (i < y.length) y[i] += a * x[i];
});

export const stencil = kernel({ name: 'stencil', args: [f32.array, f32.array] }, ({ globalIdx, globalDim }, x, y) => {
  for (let i = globalIdx.x + 1; i < y.length - 1; i += globalDim.x) y[i] = (x[i - 1] + x[i] + x[i + 1]) * 0.25;
});

export const C_LOOPS = `
void saxpy(int n, float a, const float *x, float *y) { for (int i = 0; i < n; i++) y[i] += a * x[i]; }
void stencil(int n, float a, const float *x, float *y) { for (int i = 1; i < n - 1; i++) y[i] = (x[i - 1] + x[i] + x[i + 1]) * 0.25f; }`;

export const blockReduce = kernel({ name: 'block_reduce', args: [f32.array, f32.array] }, (gpu, x, sums) => {
  const t = gpu.threadIdx.x;
  const part = gpu.shared(gpu.f32, 256);
  part[t] = x[gpu.globalIdx.x];
  gpu.barrier();
  for (let half = 128; half > 0; half >>= 1) {
    if (t < half) part[t] += part[t + half];
    gpu.barrier();
  }
  if (t === 0) sums[gpu.blockIdx.x] = part[0];
});

export const blockScan = kernel({ name: 'block_scan', args: [f32.array, f32.array] }, (gpu, x, out) => {
  const t = gpu.threadIdx.x;
  const part = gpu.shared(gpu.f32, 256);
  part[t] = x[gpu.globalIdx.x];
  gpu.barrier();
  for (let by = 1; by < 256; by *= 2) {
    const earlier = t >= by ? part[t - by] : 0;
    gpu.barrier();
    part[t] += earlier;
    gpu.barrier();
  }
  out[gpu.globalIdx.x] = part[t];
});

export const tiledGemm = kernel(
  { name: 'tiled_gemm', args: [i32, f32.array, f32.array, f32.array] },
  (gpu, n, a, b, c) => {
    const { x: tx, y: ty } = gpu.threadIdx;
    const { x: column, y: row } = gpu.globalIdx;
    const [tileA, tileB] = [gpu.shared(gpu.f32, 256), gpu.shared(gpu.f32, 256)];
    let sum = gpu.f32(0);
    for (let done = 0; done < n; done += 16) {
      tileA[ty * 16 + tx] = a[row * n + done + tx];
      tileB[ty * 16 + tx] = b[(done + ty) * n + column];
      gpu.barrier();
      for (let k = 0; k < 16; k++) sum += tileA[ty * 16 + k] * tileB[k * 16 + tx];
      gpu.barrier();
    }
    c[row * n + column] = sum;
  },
);

export const OPENCL = `
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
kernel void block_reduce(global const float *x, global float *sums) {
  int t = get_local_id(0);
  local float part[256];
  part[t] = x[get_global_id(0)]; SYNC;
  for (int h = 128; h > 0; h >>= 1) { if (t < h) part[t] += part[t + h]; SYNC; }
  if (t == 0) sums[get_group_id(0)] = part[0];
}
kernel void block_scan(global const float *x, global float *out) {
  int t = get_local_id(0);
  local float part[256];
  part[t] = x[get_global_id(0)]; SYNC;
  for (int by = 1; by < 256; by *= 2) { float earlier = t >= by ? part[t - by] : 0; SYNC; part[t] += earlier; SYNC; }
  out[get_global_id(0)] = part[t];
}
kernel void tiled_gemm(int n, global const float *a, global const float *b, global float *c) {
  int tx = get_local_id(0), ty = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
  local float tileA[256], tileB[256];
  float sum = 0;
  for (int done = 0; done < n; done += 16) {
    tileA[ty * 16 + tx] = a[row * n + done + tx];
    tileB[ty * 16 + tx] = b[(done + ty) * n + column]; SYNC;
    for (int k = 0; k < 16; k++) sum += tileA[ty * 16 + k] * tileB[k * 16 + tx];
    SYNC;
  }
  c[row * n + column] = sum;
}`;
