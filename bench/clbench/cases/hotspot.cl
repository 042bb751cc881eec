// Several steps of heat flow on a chip. Tiles overlap, and their valid part shrinks with each step.
#define SIDE 16

__kernel void hotspot(int n, int steps, float rate, __global const float* power,
                      __global const float* before, __global float* after) {
  __local float heat[SIDE][SIDE], source[SIDE][SIDE], next[SIDE][SIDE];
  int tx = get_local_id(0), ty = get_local_id(1);
  int inner = SIDE - 2 * steps;
  int x = get_group_id(0) * inner - steps + tx;
  int y = get_group_id(1) * inner - steps + ty;
  bool on_chip = x >= 0 && x < n && y >= 0 && y < n;
  if (on_chip) {
    heat[ty][tx] = before[y * n + x];
    source[ty][tx] = power[y * n + x];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  int west = x > 0 ? tx - 1 : tx, east = x < n - 1 ? tx + 1 : tx;
  int north = y > 0 ? ty - 1 : ty, south = y < n - 1 ? ty + 1 : ty;
  bool valid = false;
  for (int step = 1; step <= steps; step++) {
    valid = on_chip && tx >= step && tx < SIDE - step && ty >= step && ty < SIDE - step;
    if (valid) {
      float around = heat[north][tx] + heat[south][tx] + heat[ty][west] + heat[ty][east];
      next[ty][tx] = heat[ty][tx] + rate * (source[ty][tx] + around - 4.0f * heat[ty][tx]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (step == steps) break;
    if (valid) heat[ty][tx] = next[ty][tx];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (valid) after[y * n + x] = next[ty][tx];
}
