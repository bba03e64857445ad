export const RUNTIME_HEADER = 'hip/hip_runtime.h';
export const RUNTIME_API_HEADER = 'hip/hip_runtime_api.h';

/** CUDA's headers, and where ROCm 6 and later install their counterparts. The first match decides. */
const HEADERS: [cuda: RegExp, hip: string][] = [
  [/^(cuda|cuda_runtime|device_launch_parameters|texture_fetch_functions)\.h$/, RUNTIME_HEADER],
  [/^cuda_(runtime|profiler)_api\.h$/, RUNTIME_API_HEADER],
  [/^(channel_descriptor|device_functions|driver_types|library_types)\.h$/, 'hip/$1.h'],
  [/^(cooperative_groups|math_constants|vector_types)\.h$/, 'hip/hip_$1.h'],
  [/^cuda_(fp4|fp8|fp16|bf16|gl_interop|texture_types)\.h$/, 'hip/hip_$1.h'],
  [/^cuComplex\.h$/, 'hip/hip_complex.h'],
  [/^nvrtc\.h$/, 'hip/hiprtc.h'],
  [/^cublas(_api|_v2)?\.h$/, 'hipblas/hipblas.h'],
  [/^cublasLt\.h$/, 'hipblaslt/hipblaslt.h'],
  [/^cufft(Xt|)\.h$/, 'hipfft/hipfft$1.h'],
  [/^curand(|_mtgp32_host)\.h$/, 'hiprand/hiprand$1.h'],
  [/^curand_mtgp32dc_p_11213\.h$/, 'rocrand/rocrand_mtgp32_11213.h'],
  [/^curand_(kernel|globals|precalc|mrg32k3a|mtgp32(_kernel)?|philox4x32_x)\.h$/, 'hiprand/hiprand_kernel.h'],
  [/^curand_(discrete2?|lognormal|normal(_static)?|poisson|uniform)\.h$/, 'hiprand/hiprand_kernel.h'],
  [/^cusparse(_v2)?\.h$/, 'hipsparse/hipsparse.h'],
  [/^cusolver(Dn|Mg|Rf|Sp|Sp_LOWLEVEL_PREVIEW|_common)\.h$/, 'hipsolver/hipsolver.h'],
  [/^cutensor(Mg)?\.h$/, 'hiptensor/hiptensor.h'],
  [/^cudnn\.h$/, 'hipDNN.h'],
  // hipCUB's main header includes all of its parts, whose paths do not all follow CUB's.
  [/^cub\/[\w/]+\.cuh$/, 'hipcub/hipcub.hpp'],
];

export function hipHeader(path: string): string | undefined {
  const match = HEADERS.find(([cuda]) => cuda.test(path));
  return match && path.replace(...match);
}
