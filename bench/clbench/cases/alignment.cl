// Needleman-Wunsch scores for the tiles on one diagonal. A group sweeps its tile's own diagonals.
#define TILE 16

__kernel void alignment(int columns, int diagonal, int first, int gap,
                        __global const int* similarity, __global int* scores) {
  __local int score[TILE + 1][TILE + 1], match[TILE][TILE];
  int t = get_local_id(0);
  int across = first + get_group_id(0);
  int corner = (diagonal - across) * TILE * columns + across * TILE;
  if (t == 0) score[0][0] = scores[corner];
  for (int row = 0; row < TILE; row++) {
    match[row][t] = similarity[corner + (row + 1) * columns + t + 1];
  }
  score[t + 1][0] = scores[corner + (t + 1) * columns];
  score[0][t + 1] = scores[corner + t + 1];
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int wave = 0; wave < 2 * TILE - 1; wave++) {
    int x = t + 1, y = wave - t + 1;
    if (y >= 1 && y <= TILE) {
      score[y][x] = max(score[y - 1][x - 1] + match[y - 1][x - 1],
                        max(score[y][x - 1], score[y - 1][x]) - gap);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int row = 1; row <= TILE; row++) scores[corner + row * columns + t + 1] = score[row][t + 1];
}
