// The softmax of each row, by one group.
__kernel void softmax(int columns, __global const float* logits, __global float* shares) {
  __local float partial[128];
  int lid = get_local_id(0), size = get_local_size(0);
  __global const float* in = logits + get_group_id(0) * columns;
  __global float* out = shares + get_group_id(0) * columns;

  float largest = -INFINITY;
  for (int i = lid; i < columns; i += size) largest = fmax(largest, in[i]);
  partial[lid] = largest;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int reach = size / 2; reach > 0; reach /= 2) {
    if (lid < reach) partial[lid] = fmax(partial[lid], partial[lid + reach]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  largest = partial[0];
  barrier(CLK_LOCAL_MEM_FENCE);

  float sum = 0.0f;
  for (int i = lid; i < columns; i += size) sum += out[i] = exp(in[i] - largest);
  partial[lid] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int reach = size / 2; reach > 0; reach /= 2) {
    if (lid < reach) partial[lid] += partial[lid + reach];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int i = lid; i < columns; i += size) out[i] /= partial[0];
}
