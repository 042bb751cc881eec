// nvrtc_host SOURCE: compiles the text with -G, and runs its kernel `twice` on 64 threads.

#include <cuda.h>
#include <nvrtc.h>

#include <cstdio>
#include <string>

int main(int count, char** words) {
  if (count != 2) return 2;
  const char* const options[] = {"-G", "-arch=sm_75"};
  nvrtcProgram program = nullptr;
  std::size_t bytes = 0;
  nvrtcCreateProgram(&program, words[1], "twice.cu", 0, nullptr, nullptr);
  nvrtcCompileProgram(program, 2, options);
  nvrtcGetCUBINSize(program, &bytes);
  std::string cubin(bytes, '\0');
  nvrtcGetCUBIN(program, cubin.data());

  CUcontext context = nullptr;
  CUmodule module = nullptr;
  CUfunction kernel = nullptr;
  cuInit(0);
  cuCtxCreate(&context, 0, 0);
  cuModuleLoadData(&module, cubin.data());
  cuModuleGetFunction(&kernel, module, "twice");
  cuLaunchKernel(kernel, 1, 1, 1, 64, 1, 1, 0, nullptr, nullptr, nullptr);
  return cuCtxSynchronize();
}
