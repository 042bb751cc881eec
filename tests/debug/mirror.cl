constant int weights[2] = {3, 5};

int weigh(int value) {
  int weighted = value * weights[value % 2];
  return weighted;  // mark: helper
}

int swap_ends(local int* tile, int place) {
  barrier(CLK_LOCAL_MEM_FENCE);
  return tile[63 - place];  // mark: waiter
}

kernel void mirror(global int* values, int bias) {
  local int tile[64];
  int place = get_local_id(0);
  int2 pair = (int2)(place, bias);
  tile[place] = weigh(get_global_id(0));  // mark: before
  barrier(CLK_LOCAL_MEM_FENCE);
  int other = swap_ends(tile, place);
  values[get_global_id(0)] = other + pair.y;  // mark: after
}
