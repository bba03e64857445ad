// Complex numbers, cooperative groups, a texture and a captured graph.
#include <cuda_runtime.h>
#include <device_launch_parameters.h>
#include <cooperative_groups.h>
#include <cuComplex.h>

__global__ void rotate(cuFloatComplex *points, cudaTextureObject_t angles) {
  cooperative_groups::thread_block block = cooperative_groups::this_thread_block();
  float angle = tex1Dfetch<float>(angles, block.thread_rank());
  points[threadIdx.x] = cuCmulf(points[threadIdx.x], make_cuFloatComplex(1, angle));
  block.sync();
}

cudaError_t replay(cuFloatComplex *points, float *angles, cudaStream_t stream) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear.devPtr = angles;
  resource.res.linear.desc = cudaCreateChannelDesc(32, 0, 0, 0, cudaChannelFormatKindFloat);
  resource.res.linear.sizeInBytes = 64 * sizeof(float);
  cudaTextureDesc description = {};
  description.readMode = cudaReadModeElementType;
  cudaTextureObject_t texture;
  cudaCreateTextureObject(&texture, &resource, &description, nullptr);

  cudaGraph_t graph;
  cudaGraphExec_t instance;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  rotate<<<1, 64, 0, stream>>>(points, texture);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&instance, graph, nullptr, nullptr, 0);
  cudaGraphLaunch(instance, stream);
  return cudaStreamSynchronize(stream);
}
