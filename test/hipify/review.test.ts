import { describe, expect, it } from 'vitest';
import { review } from '../../src/hipify/review/review.js';
import { tokenize } from '../../src/hipify/tokens.js';

const findings = (source) => review(tokenize(source)).findings;

const FLAGGED = {
  unsupported_api: [
    'cudaGraphConditionalHandleCreate(&h, g);',
    'CUjit_target target;',
    'x = __vadd4(a, b);',
    'y = saturate(x);',
    '#if CUDART_VERSION >= 11000',
    '#if CUDA_VERSION >= 11000',
    'thrust::sort(thrust::cuda::par.on(stream), a, b);',
    '#include <thrust/system/cuda/execution_policy.h>',
    '#include <npp.h>',
    '#include <cuda_d3d11_interop.h>',
    'nvjpegCreate(b, a, &h);',
    'using namespace nvcuda;',
    'cuda::atomic<int> n;',
  ],
  unknown_api: ['cudaSomethingNewer(1);'],
  inline_ptx: [
    'asm("mov.u32 %0, %%laneid;" : "=r"(id));',
    '__asm__ __volatile__("{\\n\\t" ".reg .pred p;" "}");',
    'asm volatile("bar.sync 0;");',
    'asm volatile("cp.async.wait_all;" ::);',
    'asm("trap;");',
  ],
  warp_size: [
    '#define WARP_SIZE 32',
    '#define WARPSIZE (32u)',
    'constexpr int kWarpSize{32};',
    'const int THREADS_PER_WARP = 32;',
    '#define LOG2_WARP_SIZE 5U',
    'int a = threadIdx.x % 32;',
    'int a = threadIdx.x & 0x1f;',
    'int a = (tid + 1) >> 5;',
    'int lane = i & 31;',
    'if (tid < 32) f();',
    'for (int i = laneId; i < n; i += 32) f(i);',
    'if (lane == 31) f();',
    'assert(warpSize == 32);',
    'for (int d = 16; d > 0; d /= 2) v += __shfl_down(v, d);',
    'v += __shfl_xor(v, 16);',
    'v = __shfl(v, 0, 32);',
  ],
  lane_mask: [
    'v = __shfl_down_sync(0xffffffff, v, 1);',
    'v = __any_sync(0xFFFFFFFFull, p);',
    'v = __all_sync(~0u, p);',
    '__syncwarp(mask);',
    '#define FULL_MASK 0xffffffff',
    'unsigned int m = __activemask();',
    'uint32_t m; m = __ballot(p);',
    'n = __popc(__ballot(p));',
    'm = (1u << laneId) - 1;',
  ],
  cuda_arch: ['#if __CUDA_ARCH__ >= 700', '#ifdef __CUDA_ARCH__', '#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600'],
  manual_edit: [
    'k << <1, 1 >> >();',
    '#define CALL(f) cuda##f()',
    '__nv_fp8_e4m3 x;',
    'cuOccupancyMaxPotentialBlockSize(&g, &b, k, sizer, 0, 0);',
    'const char *source = "__global__ void k() {}";',
  ],
};

describe.each(Object.entries(FLAGGED))('%s', (kind, sources) => {
  it.each(sources)('%s', (source) => expect(findings(`\n/*\n*/\n${source}\n`)).toMatchObject([{ kind, line: 4 }]));
});

it.each([
  '// __CUDA_ARCH__ asm("mov.u32") threadIdx.x % 32\nputs("cuCtxAttach");',
  'int bits = 32, plane = size / 32; dim3 block(32, 32); char name[32]; hash = x >> 5;',
  'const int NUM_WARPS = 32, ITEMS_PER_WARP = 32; unsigned color = 0xffffffff;',
  'int lane = threadIdx.x % warpSize; __syncwarp();',
  'v = __shfl_sync(__activemask(), v, 0) + __shfl_sync(~0ull, v, 0);',
  'unsigned long long m = __ballot(p); v = __shfl_sync(m, v, 0); n = __popcll(m);',
  '#define ALL 0xffffffffffffffff\nv = __any_sync(ALL, p);',
  'asm volatile("rdtsc" : "=a"(lo)); asm volatile("" ::: "memory"); asm("s_waitcnt vmcnt(0)");',
  'asm("vadd.f32 q0, q1, q2");',
  'bool saturate = true; mine::umin(a, b); x.cudaReset(); cuda::mine();',
  'cudaMalloc(&p, 4); cudaError_t cudaStatus; cublasHandle_t cublasH;',
])('leaves %j alone', (source) => expect(findings(source)).toEqual([]));

it('counts lines that end in CRLF or CR', () => {
  for (const end of ['\r\n', '\r']) expect(findings(`a;${end}b;${end}#if __CUDA_ARCH__${end}`)[0].line).toBe(3);
});
