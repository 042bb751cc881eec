#include <cuda.h>

#include "soak/cycles.hpp"

namespace weft::soak {
namespace {

constexpr const char* module_text = R"(
.version 7.0
.target sm_70
.address_size 64
.visible .global .u32 total;
.visible .entry count() {
  red.global.add.u32 [total], 1;
  ret;
})";

__global__ void add(int* values, int amount) {
  int& value = values[blockIdx.x * blockDim.x + threadIdx.x];
  value = __shfl_xor_sync(~0U, value, 1) + amount;
}

/// Adds `amount` twice.
void run_graph(cudaStream_t stream, int* values, int items, int amount) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t plan = nullptr;
  void* scratch = nullptr;
  WEFT_CALL(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
  WEFT_CALL(cudaMallocAsync(&scratch, items, stream));
  add<<<items / group_items, group_items, 0, stream>>>(values, amount);
  WEFT_CALL(cudaFreeAsync(scratch, stream));
  WEFT_CALL(cudaStreamEndCapture(stream, &graph));
  WEFT_CALL(cudaGraphInstantiate(&plan, graph, 0));
  WEFT_CALL(cudaGraphDestroy(graph));
  WEFT_CALL(cudaGraphLaunch(plan, stream));
  WEFT_CALL(cudaGraphLaunch(plan, stream));
  WEFT_CALL(cudaGraphExecDestroy(plan));
}

}  // namespace

void cycle_cuda_runtime(int seed) {
  const int items = items_for(seed);
  const std::size_t bytes = items * sizeof(int);
  cudaStream_t stream = nullptr;
  cudaEvent_t done = nullptr;
  int* values = nullptr;
  int* copy = nullptr;
  int* results = nullptr;
  WEFT_CALL(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  WEFT_CALL(cudaEventCreate(&done));
  WEFT_CALL(seed % 2 == 0 ? cudaMalloc(&values, bytes) : cudaMallocManaged(&values, bytes));
  WEFT_CALL(cudaMallocHost(&results, bytes));
  WEFT_CALL(cudaMallocAsync(&copy, bytes, stream));

  WEFT_CALL(cudaMemsetAsync(values, 0, bytes, stream));
  add<<<items / group_items, group_items, 0, stream>>>(values, seed);
  run_graph(stream, values, items, seed);
  WEFT_CALL(cudaMemcpyAsync(copy, values, bytes, cudaMemcpyDefault, stream));
  WEFT_CALL(cudaLaunchHostFunc(stream, [](void*) {}, nullptr));
  WEFT_CALL(cudaEventRecord(done, stream));
  WEFT_CALL(cudaStreamDestroy(stream));

  WEFT_CALL(cudaStreamWaitEvent(cudaStreamPerThread, done));
  WEFT_CALL(cudaEventDestroy(done));
  WEFT_CALL(cudaMemcpyAsync(results, copy, bytes, cudaMemcpyDefault, cudaStreamPerThread));
  WEFT_CALL(cudaFreeAsync(copy, cudaStreamPerThread));
  WEFT_CALL(cudaStreamSynchronize(cudaStreamPerThread));
  WEFT_REQUIRE(results[items - 1] == 3 * seed);
  WEFT_CALL(cudaFree(values));
  WEFT_CALL(cudaFreeHost(results));
}

void cycle_cuda_driver(int seed) {
  CUcontext context = nullptr;
  CUmodule module = nullptr;
  CUfunction count = nullptr;
  CUstream stream = nullptr;
  CUdeviceptr total = 0;
  CUdeviceptr copy = 0;
  WEFT_CALL(cuInit(0));
  WEFT_CALL(cuCtxCreate(&context, 0, 0));
  WEFT_CALL(cuModuleLoadData(&module, module_text));
  WEFT_CALL(cuModuleGetFunction(&count, module, "count"));
  WEFT_CALL(cuModuleGetGlobal(&total, nullptr, module, "total"));
  WEFT_CALL(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  WEFT_CALL(cuMemAlloc(&copy, sizeof(int)));

  const int groups = 1 + (seed % 4);
  int result = 0;
  WEFT_CALL(cuLaunchKernel(count, groups, 1, 1, group_items, 1, 1, 0, stream, nullptr, nullptr));
  WEFT_CALL(cuMemcpyDtoDAsync(copy, total, sizeof result, stream));
  WEFT_CALL(cuMemcpyDtoHAsync(&result, copy, sizeof result, stream));
  WEFT_CALL(cuStreamSynchronize(stream));
  WEFT_REQUIRE(result == groups * group_items);  // No other load of the module shares its variable.

  if (seed % 2 == 0) {  // Otherwise they go with their context.
    WEFT_CALL(cuMemFree(copy));
    WEFT_CALL(cuStreamDestroy(stream));
    WEFT_CALL(cuModuleUnload(module));
  }
  WEFT_CALL(cuCtxDestroy(context));
}

}  // namespace weft::soak
