// The runtime API, with no include of its own: nvcc supplies one.
#include <cstdio>

#define CHECK(call)                                            \
  do {                                                         \
    cudaError_t cudaError = (call);                            \
    cudaError_t last = cudaGetLastError();                     \
    if (cudaError != cudaSuccess || last != cudaSuccess)       \
      printf("failed: %s\n", cudaGetErrorString(cudaError));   \
  } while (0)

__constant__ float weights[4];
__device__ unsigned launches;

template <typename T, int Block>
__global__ void weigh(T *values, int count) {
  __shared__ T tile[Block];
  int index = blockIdx.x * Block + threadIdx.x;
  tile[threadIdx.x] = index < count ? values[index] : T(0);
  __syncthreads();
  if (index < count) values[index] = tile[Block - 1 - threadIdx.x] * weights[index % 4];
  if (index == 0) atomicAdd(&launches, 1u);
}

int main() {
  int count = 1024;
  float host[4] = {1, 2, 3, 4}, *values, milliseconds;
  cudaDeviceProp properties;
  cudaFuncAttributes attributes;
  cudaStream_t stream;
  cudaEvent_t start, stop;
  CHECK(cudaGetDeviceProperties(&properties, 0));
  CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreateWithFlags(&stop, cudaEventBlockingSync));
  CHECK(cudaMalloc((void **)&values, count * sizeof(float)));
  CHECK(cudaMemcpyToSymbol(weights, host, sizeof(host)));
  CHECK(cudaFuncGetAttributes(&attributes, weigh<float, 256>));
  CHECK(cudaFuncSetCacheConfig(weigh<float, 256>, cudaFuncCachePreferShared));

  CHECK(cudaEventRecord(start, stream));
  weigh<float, 256><<<count / 256, 256, 0, stream>>>(values, count);
  void *arguments[] = {&values, &count};
  CHECK(cudaLaunchKernel((void *)weigh<float, 128>, dim3(count / 128), dim3(128), arguments, 0, stream));
  CHECK(cudaEventRecord(stop, stream));
  CHECK(cudaEventSynchronize(stop));
  CHECK(cudaEventElapsedTime(&milliseconds, start, stop));

  unsigned seen;
  CHECK(cudaMemcpyFromSymbol(&seen, launches, sizeof(seen), 0, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(values));
  return seen == 2 ? 0 : 1;
}
