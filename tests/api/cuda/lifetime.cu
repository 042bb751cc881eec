// Uses CUDA at each stage of a process's life, and prints what its kernels saw.

#include <dlfcn.h>

#include <cstdio>

__managed__ int stage = 1;

__global__ void say(int when) { printf("%d: stage %d\n", when, stage++); }

__global__ void say_slowly(int when) {
  for (const long long start = clock64(); clock64() - start < 20'000'000;) {
  }
  printf("%d: stage %d\n", when, stage++);
}

struct Static {
  Static() { say<<<1, 1>>>(1); }
  ~Static() { say_slowly<<<1, 1>>>(5); }
} user;

int launch_while_configuring() {
  say<<<1, 1>>>(2);
  return 3;
}

int main(int, char** arguments) {
  // Built with --default-stream per-thread.
  unsigned long long ids[2] = {};
  cudaStreamGetId(nullptr, &ids[0]);
  cudaStreamGetId(cudaStreamPerThread, &ids[1]);
  if (ids[0] == 0 || ids[0] != ids[1]) return 1;

  say<<<1, 1>>>(launch_while_configuring());
  cudaStreamSynchronize(nullptr);

  for (int round = 0; round < 2; ++round) {
    void* const library = dlopen(arguments[1], RTLD_NOW);
    reinterpret_cast<void (*)()>(dlsym(library, "count_in_library"))();
    dlclose(library);
  }

  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  printf("capability %d.%d with %zu\n", device.major, device.minor, device.sharedMemPerBlockOptin);
  say_slowly<<<1, 1>>>(4);
  return cudaGetLastError();
}
