// One level of a breadth-first search: the frontier marks its neighbours, which then replace it.
__kernel void expand(int nodes, __global const int2* spans, __global const int* edges,
                     __global char* frontier, __global char* reached, __global const int* depths) {
  int node = get_global_id(0);
  if (node >= nodes || !frontier[node]) return;
  frontier[node] = 0;
  for (int e = spans[node].x; e < spans[node].x + spans[node].y; e++) {
    int neighbour = edges[e];
    if (depths[neighbour] < 0) reached[neighbour] = 1;
  }
}

__kernel void advance(int nodes, int depth, __global char* frontier, __global char* reached,
                      __global int* depths) {
  int node = get_global_id(0);
  if (node < nodes && reached[node]) {
    reached[node] = 0;
    frontier[node] = 1;
    depths[node] = depth;
  }
}

__kernel void start(int nodes, __global char* frontier, __global char* reached,
                    __global int* depths) {
  int node = get_global_id(0);
  if (node >= nodes) return;
  frontier[node] = node == 0;
  reached[node] = 0;
  depths[node] = node == 0 ? 0 : -1;
}
