#include <cuda_runtime.h>

#include <cstdio>

int main() {
  int version = 0;
  cudaRuntimeGetVersion(&version);
  std::printf("%d\n", version);
}
