import { spawnSync } from 'node:child_process';

export const KERNELS = `
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define BOUND(n) __attribute__((amdgpu_flat_work_group_size(1, n)))
#define ID __builtin_amdgcn_workitem_id_x()
extern "C" int hipLaunchKernel(const void *, struct dim3, struct dim3, void **, unsigned long, void *);
struct dim3 { unsigned x, y, z; };
#define LDS(name, words, threads) extern "C" __global__ BOUND(threads) void name(float *p) { \\
  __shared__ float t[words]; t[ID] = p[ID]; __builtin_amdgcn_s_barrier(); p[ID] = t[(int)p[0]]; }
#define REGISTERS(name, top) extern "C" __global__ BOUND(256) void name(float *p) { asm volatile("" ::: top); p[ID] = 1; }
extern "C" __global__ void plain(float *p) { p[ID] *= 2; }
extern "C" __global__ void stack(float *p, int i) { volatile float t[600]; t[i] = p[0]; p[1] = t[i + 1]; }
LDS(lds_small, 256, 64) LDS(lds_mid, 2500, 128) LDS(lds_odd, 5000, 192) LDS(lds_large, 15000, 256) LDS(lds_wide, 9000, 1024)
#ifdef __AMDGCN__
#ifndef __SPIRV__
REGISTERS(v40, "v39") REGISTERS(v65, "v64") REGISTERS(v97, "v96") REGISTERS(v130, "v129") REGISTERS(v256, "v255")
REGISTERS(s85, "s84") REGISTERS(s100, "s99")
#endif
#endif
`;

/** Runs a program that must succeed, and gives all that it printed. */
export function run(program, args, cwd) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, encoding: 'utf8', maxBuffer: 1 << 28 });
  if (status !== 0) throw new Error(`${program} ${args.join(' ')}: ${stderr}`);
  return stdout + stderr;
}

/** Compiles HIP with no ROCm install. */
export const hip = (folder, targets, args, source = 'k.hip') =>
  run(
    'clang-22',
    [
      '-x',
      'hip',
      '-O2',
      '-nogpulib',
      '-nogpuinc',
      ...targets.map((target) => `--offload-arch=${target}`),
      source,
      ...args,
    ],
    folder,
  );
