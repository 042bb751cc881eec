// The app.cpp of NVRTC's page.
#include <cuda.h>
#include <nvrtc.h>

int main() {
  nvrtcProgram program = nullptr;
  nvrtcCreateProgram(&program, "__global__ void idle() {}", "idle.cu", 0, nullptr, nullptr);
  const nvrtcResult result = nvrtcCompileProgram(program, 0, nullptr);
  nvrtcDestroyProgram(&program);
  return result == NVRTC_SUCCESS && cuInit(0) == CUDA_SUCCESS ? 0 : 1;
}
