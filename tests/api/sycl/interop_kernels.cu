namespace weft::test {

__global__ void append_digit(long* number, int digit) { *number = (*number * 10) + digit; }

void append_in_cuda(cudaStream_t stream, long* number, int digit) {
  append_digit<<<1, 1, 0, stream>>>(number, digit);
}

}  // namespace weft::test
