// A convolutional layer with padding, a bias and ReLU. A work-item makes one value of one channel.
__kernel void convolution(int side, int channels, int size, __global const float* in,
                          __global const float* weights, __global const float* bias,
                          __global float* out) {
  int x = get_global_id(0), y = get_global_id(1), filter = get_global_id(2);
  if (x >= side || y >= side) return;
  float sum = bias[filter];
  for (int c = 0; c < channels; c++) {
    for (int ky = 0; ky < size; ky++) {
      for (int kx = 0; kx < size; kx++) {
        int ix = x + kx - size / 2, iy = y + ky - size / 2;
        if (ix >= 0 && ix < side && iy >= 0 && iy < side) {
          sum += in[(c * side + iy) * side + ix] *
                 weights[((filter * channels + c) * size + ky) * size + kx];
        }
      }
    }
  }
  out[(filter * side + y) * side + x] = fmax(sum, 0.0f);
}
