// y = A' A x, as two products that add up in global memory.
__kernel void by_rows(int rows, int columns, __global float* a, __global float* x,
                      __global float* t) {
  int i = get_global_id(0);
  if (i < rows) {
    t[i] = 0.0f;
    for (int j = 0; j < columns; j++) t[i] += a[i * columns + j] * x[j];
  }
}

__kernel void by_columns(int rows, int columns, __global float* a, __global float* t,
                         __global float* y) {
  int j = get_global_id(0);
  if (j < columns) {
    y[j] = 0.0f;
    for (int i = 0; i < rows; i++) y[j] += a[i * columns + j] * t[i];
  }
}
