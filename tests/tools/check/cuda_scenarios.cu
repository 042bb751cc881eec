#include <cuda.h>
#include <cuda_runtime.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <vector>

#include "scenarios.hpp"

#define OK(call) MUST((call) == 0)

constexpr int count = 100;
constexpr size_t bytes = count * sizeof(int);

__device__ int table[count];
__managed__ int total;

__global__ void number(int* out) { out[threadIdx.x] = threadIdx.x; }

__global__ void add_up(const int* in) {
  __shared__ int tile[count];
  tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  atomicAdd(&total, tile[count - 1 - threadIdx.x]);
}

/// Recursion through a barrier needs fibres, and the array needs a stack of Weft's.
__device__ __noinline__ int descend(int depth) {
  volatile int trail[64];
  trail[depth] = depth;
  __syncthreads();
  return depth == 0 ? 0 : descend(depth - 1) + trail[depth];
}

__global__ void use_stack_and_heap(int* out, int depth) {
  int* const own = static_cast<int*>(malloc(sizeof(int)));
  *own = descend(depth);
  out[threadIdx.x] = *own;
  free(own);
}

static int* on_device() {
  void* memory = nullptr;
  OK(cudaMalloc(&memory, bytes));  // here: allocation
  return static_cast<int*>(memory);
}

static void exercise(int* memory) {
  total = 0;
  number<<<1, count>>>(memory);
  add_up<<<1, count>>>(memory);
  OK(cudaDeviceSynchronize());
  MUST(total == count * (count - 1) / 2);
}

static cudaGraphExec_t graph_that_allocates(int** memory, bool frees) {
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  OK(cudaStreamCreate(&stream));
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(cudaMallocAsync(memory, bytes, stream));  // here: graph allocation
  number<<<1, count, 0, stream>>>(*memory);
  if (frees) OK(cudaFreeAsync(*memory, stream));
  OK(cudaStreamEndCapture(stream, &graph));
  OK(cudaGraphInstantiate(&executable, graph, 0));
  OK(cudaGraphDestroy(graph));
  OK(cudaStreamDestroy(stream));
  return executable;
}

SCENARIO(clean) {
  int* memory = on_device();
  exercise(memory);
  use_stack_and_heap<<<1, 32>>>(memory, 3);
  int first = 0;
  OK(cudaMemcpy(&first, memory, sizeof first, cudaMemcpyDeviceToHost));
  MUST(first == 6);
  OK(cudaFree(memory));

  OK(cudaMallocManaged(&memory, bytes));
  exercise(memory);
  MUST(memory[7] == 7);
  OK(cudaFree(memory));

  OK(cudaMallocHost(&memory, bytes));
  exercise(memory);
  OK(cudaFreeHost(memory));

  std::vector<int> plain(count);
  OK(cudaHostRegister(plain.data(), bytes, 0));
  exercise(plain.data());
  OK(cudaHostUnregister(plain.data()));

  OK(cudaMallocAsync(&memory, bytes, nullptr));
  exercise(memory);
  OK(cudaFreeAsync(memory, nullptr));

  OK(cudaGetSymbolAddress(reinterpret_cast<void**>(&memory), table));
  exercise(memory);

  const cudaGraphExec_t graph = graph_that_allocates(&memory, false);
  for (int round = 0; round < 2; ++round) {
    OK(cudaGraphLaunch(graph, nullptr));
    OK(cudaMemcpyAsync(plain.data(), memory, bytes, cudaMemcpyDeviceToHost, nullptr));
    OK(cudaFreeAsync(memory, nullptr));
  }
  OK(cudaDeviceSynchronize());
  OK(cudaGraphExecDestroy(graph));
}

SCENARIO(mapped) {
  OK(cudaFree(nullptr));
  const CUmemAllocationProp properties{.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                       .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
  const CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  size_t piece = 0;
  CUdeviceptr start = 0;
  OK(cuMemGetAllocationGranularity(&piece, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  OK(cuMemAddressReserve(&start, 2 * piece, 0, 0, 0));
  for (const size_t offset : {size_t{0}, piece}) {
    CUmemGenericAllocationHandle handle;
    OK(cuMemCreate(&handle, piece, &properties, 0));
    OK(cuMemMap(start + offset, piece, 0, handle, 0));
    OK(cuMemRelease(handle));
  }
  OK(cuMemSetAccess(start, 2 * piece, &access, 1));
  exercise(reinterpret_cast<int*>(start + piece) - count / 2);
  OK(cuMemUnmap(start, 2 * piece));
  OK(cuMemAddressFree(start, 2 * piece));
}

SCENARIO(double_free) {
  int* const memory = on_device();
  cudaFree(memory);  // here: first free
  for (int round = 0; round < 3; ++round) {
    MUST(cudaFree(memory) == cudaErrorInvalidValue);  // here: second free
  }
}

SCENARIO(double_free_in_stream) {
  void* memory = nullptr;
  cudaMallocAsync(&memory, bytes, nullptr);
  cudaFreeAsync(memory, nullptr);
  MUST(cudaFreeAsync(memory, nullptr) != 0);  // here: second free in stream
}

SCENARIO(invalid_frees) {
  int local = 0;
  MUST(cudaFree(on_device() + 1) != 0);  // here: free of the middle
  MUST(cudaFree(&local) != 0);           // here: free of the stack
  MUST(cudaFreeHost(on_device()) != 0);  // here: free of the wrong kind
}

SCENARIO(bad_copies) {
  int* const memory = on_device();
  int host[count + 1] = {};
  cudaMemcpy(memory, host, sizeof host, cudaMemcpyHostToDevice);  // here: long copy
  cudaMemset(memory + 1, 0, bytes);                               // here: long fill
  cudaMemcpyToSymbol(table, host, sizeof host);                   // here: long copy to symbol
  cudaFree(memory);
  MUST(cudaMemcpy(host, memory, bytes, cudaMemcpyDeviceToHost) != 0);  // here: late copy
}

SCENARIO(copy_after_free_node) {
  int* memory = nullptr;
  int host[count];
  const cudaGraphExec_t graph = graph_that_allocates(&memory, true);
  OK(cudaGraphLaunch(graph, nullptr));
  cudaMemcpy(host, memory, bytes, cudaMemcpyDeviceToHost);
}

SCENARIO(leaks) {
  for (int round = 0; round < 3; ++round) on_device();
  CUdeviceptr address;
  OK(cuMemAlloc(&address, 8));  // here: driver allocation
}

SCENARIO(free_in_static_destructor) {
  static struct Holder {
    ~Holder() { cudaFree(memory); }
    int* memory = nullptr;
  } holder;
  holder.memory = on_device();
}

SCENARIO(reset) { OK(cudaDeviceReset()); }

SCENARIO(host_accesses) {
  volatile int* const memory = on_device();
  memory[3] = 5;  // here: host write
  number<<<1, count>>>(const_cast<int*>(memory));
  OK(cudaDeviceSynchronize());
  MUST(memory[9] == 9);  // here: host read
  OK(cudaFree(const_cast<int*>(memory)));
}

SCENARIO(host_use_after_free) {
  int* memory = nullptr;
  OK(cudaMallocManaged(&memory, bytes));
  OK(cudaFree(memory));
  *static_cast<volatile int*>(memory) = 1;  // here: host write after free
}

SCENARIO(host_overrun) {
  int* memory = nullptr;
  OK(cudaMallocManaged(&memory, bytes));
  static_cast<volatile int*>(memory)[count] = 1;
  OK(cudaFree(memory));
}

SCENARIO(kernel_overrun) {
  int* const memory = on_device();
  number<<<1, count + 1>>>(memory);
  cudaFree(memory);
}

SCENARIO(kernel_use_after_free_in_stream) {
  int* memory = nullptr;
  OK(cudaMallocAsync(&memory, bytes, nullptr));
  OK(cudaFreeAsync(memory, nullptr));
  OK(cudaDeviceSynchronize());
  number<<<1, 1>>>(memory);
  cudaDeviceSynchronize();
}

SCENARIO(fork_and_go_on) {
  if (const pid_t child = fork(); child != 0) waitpid(child, nullptr, 0);
}

SCENARIO(vanish) { _exit(0); }
SCENARIO(give_up) { exit(7); }
SCENARIO(crash) { *static_cast<volatile int*>(nullptr) = 0; }
SCENARIO(hang) { pause(); }

int main(int count, char** words) { return run_scenarios(count, words); }
