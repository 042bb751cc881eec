__constant__ int factor = 3;
static __device__ int own = 100;

__device__ int scale(int value) { return value * factor; }

static __global__ void read_own(int* out) { *out = own; }

void launch_in_library(int* out) { read_own<<<1, 1>>>(out); }
