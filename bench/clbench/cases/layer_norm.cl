// Normalises each row by its mean and variance, in one work-item.
__kernel void layer_norm(int rows, int width, __global const float* in, __global const float* gain,
                         __global const float* bias, __global float* out) {
  int row = get_global_id(0);
  if (row >= rows) return;
  __global const float* x = in + row * width;
  float mean = 0.0f;
  for (int i = 0; i < width; i++) mean += x[i];
  mean /= width;
  float variance = 0.0f;
  for (int i = 0; i < width; i++) variance += (x[i] - mean) * (x[i] - mean);
  float scale = rsqrt(variance / width + 1e-5f);
  for (int i = 0; i < width; i++) out[row * width + i] = (x[i] - mean) * scale * gain[i] + bias[i];
}
