// C = alpha A A' + beta C.
__kernel void syrk(int n, int m, float alpha, float beta, __global float* a, __global float* c) {
  int j = get_global_id(0);
  int i = get_global_id(1);
  if (i < n && j < n) {
    c[i * n + j] *= beta;
    for (int k = 0; k < m; k++) c[i * n + j] += alpha * a[i * m + k] * a[j * m + k];
  }
}
