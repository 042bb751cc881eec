#include <cstdio>

static __device__ int count = 10;

static __global__ void say_count() { printf("library %d\n", ++count); }

extern "C" void count_in_library() { say_count<<<1, 1>>>(); }
