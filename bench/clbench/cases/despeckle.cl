// One step of anisotropic diffusion on a picture that is stored by columns. Tables give neighbours.
__kernel void conductance(int rows, int cells, float noise, __global const int* above,
                          __global const int* below, __global const int* left,
                          __global const int* right, __global const float* picture,
                          __global float* conductances) {
  int cell = get_global_id(0);
  if (cell >= cells) return;
  int row = cell % rows, column = cell / rows;
  float here = picture[cell];
  float n = picture[above[row] + rows * column] - here;
  float s = picture[below[row] + rows * column] - here;
  float w = picture[row + rows * left[column]] - here;
  float e = picture[row + rows * right[column]] - here;
  float gradient = (n * n + s * s + w * w + e * e) / (here * here);
  float laplacian = (n + s + w + e) / here;
  float mean = 1.0f + 0.25f * laplacian;
  float variation = (0.5f * gradient - 0.0625f * laplacian * laplacian) / (mean * mean);
  float c = 1.0f / (1.0f + (variation - noise) / (noise * (1.0f + noise)));
  if (c < 0.0f) {
    c = 0.0f;
  } else if (c > 1.0f) {
    c = 1.0f;
  }
  conductances[cell] = c;
}
