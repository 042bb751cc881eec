// Gives each point the nearest centre. A point's features lie side by side.
__kernel void kmeans(int points, int centres, int features, __global const float* point,
                     __global const float* centre, __global int* nearest) {
  int p = get_global_id(0);
  if (p >= points) return;
  int best = 0;
  float least = FLT_MAX;
  for (int c = 0; c < centres; c++) {
    float distance = 0.0f;
    for (int f = 0; f < features; f++) {
      float difference = point[p * features + f] - centre[c * features + f];
      distance += difference * difference;
    }
    if (distance < least) {
      least = distance;
      best = c;
    }
  }
  nearest[p] = best;
}
