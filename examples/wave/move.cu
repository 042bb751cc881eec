// The part of wave.cpp that is CUDA C++, which a SYCL file cannot hold.

__global__ void move(float* height, const float* speed) {
  const unsigned at = (blockIdx.x * blockDim.x) + threadIdx.x;
  height[at] += speed[at];
}

/// `cells` is a multiple of 256.
void launch_move(float* height, const float* speed, int cells, cudaStream_t stream) {
  move<<<cells / 256, 256, 0, stream>>>(height, speed);
}
