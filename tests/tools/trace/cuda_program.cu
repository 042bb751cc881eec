// A CUDA program to trace, with a graph, and a call to each of CUDA's other interfaces.

#include <cuda.h>
#include <cufft.h>
#include <nvrtc.h>

#include <cstdio>
#include <cstring>

namespace physics {

template <int Amount>
__global__ void add(int* values) {
  values[threadIdx.x] += Amount;
}

}  // namespace physics

void use_libraries(cudaStream_t stream) {
  CUdeviceptr signal = 0;
  cuMemAlloc(&signal, 64 * sizeof(cufftComplex));
  cuMemsetD8(signal, 0, 64 * sizeof(cufftComplex));
  cufftHandle plan = 0;
  cufftPlan1d(&plan, 64, CUFFT_C2C, 1);
  cufftSetStream(plan, stream);
  auto* const points = reinterpret_cast<cufftComplex*>(signal);
  cufftExecC2C(plan, points, points, CUFFT_FORWARD);
  cudaStreamSynchronize(stream);
  cufftDestroy(plan);
  cuMemFree(signal);

  nvrtcProgram program = nullptr;
  nvrtcCreateProgram(&program, "", "empty.cu", 0, nullptr, nullptr);
  size_t bytes = 0;
  nvrtcGetProgramLogSize(program, &bytes);
  nvrtcDestroyProgram(&program);
}

int main(int argc, char** argv) {
  int* values = nullptr;
  cudaStream_t first = nullptr;
  cudaStream_t second = nullptr;
  cudaMalloc(&values, 32 * sizeof(int));
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);

  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  cudaMemsetAsync(values, 0, 32 * sizeof(int), first);
  physics::add<1><<<1, 32, 0, first>>>(values);
  physics::add<2><<<1, 32, 0, first>>>(values);
  cudaStreamEndCapture(first, &graph);
  cudaGraphInstantiate(&executable, graph);
  for (int launch = 0; launch < 3; ++launch) {
    cudaGraphLaunch(executable, first);
  }
  cudaStreamSynchronize(first);

  physics::add<4><<<1, 32, 0, second>>>(values);
  int value = 0;
  cudaMemcpy(&value, values, sizeof value, cudaMemcpyDeviceToHost);
  std::printf("%d\n", value);
  if (argc > 1 && std::strcmp(argv[1], "libraries") == 0) {
    use_libraries(second);
  }
  cudaGraphExecDestroy(executable);
  cudaGraphDestroy(graph);
  cudaFree(values);
}
