// Races, barriers, and kernels for queues that do not wait for each other.

kernel void transpose_without_barrier(global int* data, int bug) {
  local int tile[8][8];
  const int x = get_local_id(0), y = get_local_id(1);
  // WITH transpose_without_barrier
  tile[y][x] = data[8 * y + x];
  if (!bug) barrier(CLK_LOCAL_MEM_FENCE);
  // FAULT transpose_without_barrier: race of=tile maybe=uninitialised
  data[8 * y + x] = tile[x][y];
}

kernel void scan_overwrites_its_input(global int* data, local int* sums, int bug) {
  const int t = get_local_id(0);
  sums[t] = data[t];
  for (int step = 1; step < 64; step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    // WITH scan_overwrites_its_input
    const int earlier = t >= step ? sums[t - step] : 0;
    if (!bug) barrier(CLK_LOCAL_MEM_FENCE);
    // FAULT scan_overwrites_its_input: race of='256 bytes'
    sums[t] += earlier;
  }
  data[t] = sums[t];
}

kernel void histogram_loses_updates(global int* out, int bug) {
  local int bins[4];
  const int t = get_local_id(0);
  if (t < 4) bins[t] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  // FAULT histogram_loses_updates: race of=bins
  if (bug) ++bins[t % 4];
  if (!bug) atomic_inc(&bins[t % 4]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (t < 4) out[t] = bins[t];
}

kernel void shift_in_place(global int* data, int bug) {
  const int i = get_global_id(0);
  // WITH shift_in_place
  const int next = data[(i + 1) % 64];
  if (!bug) barrier(CLK_GLOBAL_MEM_FENCE);
  // FAULT shift_in_place: race of='256 bytes'
  data[i] = next;
}

kernel void all_write_the_result(global int* out, int bug) {
  // FAULT all_write_the_result: race of='8 bytes'
  if (bug || get_local_id(0) == 0) out[get_group_id(0)] = get_global_id(0);
}

kernel void count_read_while_it_grows(global int* out, int bug) {
  local int count;
  if (get_local_id(0) == 0) count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  // WITH count_read_while_it_grows
  atomic_inc(&count);
  if (!bug) barrier(CLK_LOCAL_MEM_FENCE);
  // FAULT count_read_while_it_grows: race of=count
  if (get_local_id(0) == 0) *out = count;
}

kernel void return_before_barrier(global int* out, int n, int bug) {
  const int i = get_global_id(0);
  if (bug && i >= n) return;
  // FAULT return_before_barrier: divergent_barrier
  barrier(CLK_LOCAL_MEM_FENCE);
  if (i < n) out[i] = i;
}

kernel void barrier_in_each_arm(global int* out, int bug) {
  if ((bug ? get_local_id(0) : get_group_id(0)) % 2 == 0) {
    out[get_global_id(0)] = 1;
    // FAULT barrier_in_each_arm: divergent_barrier
    barrier(CLK_GLOBAL_MEM_FENCE);
  } else {
    // WITH barrier_in_each_arm
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[get_global_id(0)] = 1;
  }
}

void wait_for_group(void) {
  // FAULT barrier_in_shrinking_loop: divergent_barrier
  barrier(CLK_LOCAL_MEM_FENCE);
}
kernel void barrier_in_shrinking_loop(global int* out, int bug) {
  const int t = get_local_id(0);
  int rounds = 0;
  for (int step = 32; step > (bug ? t : 0); step /= 2) {
    ++rounds;
    wait_for_group();
  }
  out[t] = rounds;
}

kernel void neighbouring_bytes_and_one_flag(global uchar* bytes, global int* out) {
  local int is_changed;
  const int t = get_local_id(0);
  bytes[t] = t;
  is_changed = 1;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  out[t] = bytes[63 - t] + is_changed;
}

kernel void whole_groups_leave_or_loop(global int* out, local int* sums) {
  const int t = get_local_id(0);
  if (get_group_id(0) == 1) return;
  sums[t] = t;
  for (int step = get_local_size(0) / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (t < step) sums[t] += sums[t + step];
  }
  if (t == 0) atomic_add(out, sums[0]);
}

kernel void produce(global int* data, int value) {
  // WITH second_queue_does_not_wait
  data[get_global_id(0)] = value;
}

kernel void consume(global const int* data, global int* out) {
  // FAULT second_queue_does_not_wait: unordered kernel=consume of='192 bytes'
  // FAULT out_of_order_queue: unordered kernel=consume of='192 bytes'
  out[get_global_id(0)] = data[get_global_id(0)];
}
