namespace work {

template <int trips>
__global__ void churn(unsigned* values) {
  unsigned value = threadIdx.x;
  for (int trip = 0; trip < trips; ++trip) value = (value * value + 7) ^ (value >> 3);
  values[threadIdx.x] = value;
}

}  // namespace work

int main() {
  unsigned* values = nullptr;
  cudaMalloc(&values, 256 * sizeof(unsigned));
  work::churn<2000000><<<1, 256>>>(values);
  return cudaDeviceSynchronize();
}
