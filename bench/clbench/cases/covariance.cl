// The covariances of centred columns. A work-item does one row of the triangle and mirrors it.
__kernel void covariance(int m, int n, __global float* data, __global float* result) {
  int first = get_global_id(0);
  if (first < m) {
    for (int second = first; second < m; second++) {
      result[first * m + second] = 0.0f;
      for (int i = 0; i < n; i++) {
        result[first * m + second] += data[i * m + first] * data[i * m + second];
      }
      result[second * m + first] = result[first * m + second];
    }
  }
}
