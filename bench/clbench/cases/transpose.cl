// Transposes a matrix through padded local tiles.
#define TILE 16

__kernel void transpose(int width, int height, __global const float* in, __global float* out) {
  __local float tile[TILE][TILE + 1];
  int tx = get_local_id(0), ty = get_local_id(1);
  int x = get_global_id(0), y = get_global_id(1);
  if (x < width && y < height) tile[ty][tx] = in[y * width + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  x = get_group_id(1) * TILE + tx;
  y = get_group_id(0) * TILE + ty;
  if (x < height && y < width) out[y * height + x] = tile[tx][ty];
}
