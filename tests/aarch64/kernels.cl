// A walk along rows, a gather, masks, barriers, math and an atomic.
kernel void weigh(int rows, int width, global const float* matrix, global const int* order,
                  global float* weights, global int* total) {
  local int heavy[64];
  int row = get_global_id(0), lid = get_local_id(0);
  heavy[lid] = 0;
  if (row < rows) {
    float sum = 0;
    for (int i = 0; i < width; i++) sum += matrix[order[row] * width + i];
    weights[row] = exp(sum / width);
    heavy[lid] = sum > 0;
  }
  for (int reach = 32; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid < reach) heavy[lid] += heavy[lid + reach];
  }
  if (lid == 0) atomic_add(total, heavy[0]);
}
