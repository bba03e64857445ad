// The driver API and NVRTC.
#include <cuda.h>
#include <nvrtc.h>
#include <vector>

bool run(const char *source, int count) {
  nvrtcProgram program;
  size_t size;
  if (nvrtcCreateProgram(&program, source, "fill.cu", 0, nullptr, nullptr) != NVRTC_SUCCESS) return false;
  nvrtcCompileProgram(program, 0, nullptr);
  nvrtcGetPTXSize(program, &size);
  std::vector<char> code(size);
  nvrtcGetPTX(program, code.data());
  nvrtcDestroyProgram(&program);

  CUdevice device;
  CUmodule module;
  CUfunction fill;
  CUdeviceptr values;
  int units, grid, block;
  cuInit(0);
  cuDeviceGet(&device, 0);
  cuDeviceGetAttribute(&units, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device);
  cuModuleLoadData(&module, code.data());
  cuModuleGetFunction(&fill, module, "fill");
  cuOccupancyMaxPotentialBlockSize(&grid, &block, fill, nullptr, 0, 0);
  cuMemAlloc(&values, count * sizeof(int));
  void *arguments[] = {&values, &count};
  CUresult result = cuLaunchKernel(fill, grid, 1, 1, block, 1, 1, 0, nullptr, arguments, nullptr);
  std::vector<int> host(count);
  cuMemcpyDtoH(host.data(), values, count * sizeof(int));
  cuMemFree(values);
  return result == CUDA_SUCCESS;
}
