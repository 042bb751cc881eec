// Races, barriers, warp masks, and streams that do not wait for each other.

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include "array.hpp"

using namespace weft::planted;
namespace cg = cooperative_groups;

constexpr unsigned whole_warp = 0xffffffff;

__global__ void reverse_without_barrier(int* data, bool bug) {
  __shared__ int tile[64];
  // WITH reverse_without_barrier
  tile[threadIdx.x] = data[threadIdx.x];
  if (!bug) __syncthreads();
  // FAULT reverse_without_barrier: race of=tile maybe=uninitialised
  data[threadIdx.x] = tile[63 - threadIdx.x];
}
FAULTY(reverse_without_barrier) {
  Array data(counting(64));
  reverse_without_barrier<<<1, 64>>>(data, bug);
  return data.read() == counting(64, 63, -1);
}

__global__ void tile_refilled_too_soon(const int* in, int* out, bool bug) {
  __shared__ int tile[64];
  int sum = 0;
  for (int part = 0; part < 2; ++part) {
    // FAULT tile_refilled_too_soon: race of=tile
    tile[threadIdx.x] = in[64 * part + threadIdx.x];
    __syncthreads();
    // WITH tile_refilled_too_soon
    for (int k = 0; k < 64; ++k) sum += tile[k];
    if (!bug) __syncthreads();
  }
  out[threadIdx.x] = sum;
}
FAULTY(tile_refilled_too_soon) {
  Array in(counting(128)), out(64);
  tile_refilled_too_soon<<<1, 64>>>(in, out, bug);
  return out.read() == same(64, 127 * 64);
}

__global__ void counter_without_atomic(int* count, bool bug) {
  // FAULT counter_without_atomic: race of='4 bytes'
  if (bug) *count += 1;
  if (!bug) atomicAdd(count, 1);
}
FAULTY(counter_without_atomic) {
  Array count(same(1, 0));
  counter_without_atomic<<<1, 64>>>(count, bug);
  return count.read()[0] == 64;
}

__global__ void warp_assumed_in_step(int* out, bool bug) {
  __shared__ int sums[32];
  const int t = threadIdx.x;
  sums[t] = t;
  __syncwarp();
  for (int step = 16; step > 0; step /= 2) {
    // FAULT warp_assumed_in_step: race of=sums
    if (t < step) sums[t] += sums[t + step];
    if (!bug) __syncwarp();
  }
  if (t == 0) *out = sums[0];
}
FAULTY(warp_assumed_in_step) {
  Array out(1);
  warp_assumed_in_step<<<1, 32>>>(out, bug);
  return out.read()[0] == 496;
}

__global__ void syncwarp_between_warps(int* out, bool bug) {
  extern __shared__ int passed[];
  // WITH syncwarp_between_warps
  passed[threadIdx.x] = threadIdx.x;
  bug ? __syncwarp() : __syncthreads();
  // FAULT syncwarp_between_warps: race
  if (threadIdx.x >= 32) out[threadIdx.x - 32] = passed[threadIdx.x - 32];
}
FAULTY(syncwarp_between_warps) {
  Array out(32);
  syncwarp_between_warps<<<1, 64, 256>>>(out, bug);
  return out.read() == counting(32);
}

// The lock puts this kernel on fibres.
__global__ void update_outside_lock(int* lock, int* totals, bool bug) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  totals[0] += 1;
  if (!bug) totals[1] += 2;
  __threadfence();
  atomicExch(lock, 0);
  // FAULT update_outside_lock: race of='8 bytes'
  if (bug) totals[1] += 2;
}
FAULTY(update_outside_lock) {
  Array lock(same(1, 0)), totals(same(2, 0));
  update_outside_lock<<<1, 64>>>(lock, totals, bug);
  return totals.read() == std::vector{64, 128};
}

__global__ void barrier_inside_guard(int* out, unsigned n, bool bug) {
  if (threadIdx.x < n) {
    out[threadIdx.x] = 1;
    // FAULT barrier_inside_guard: divergent_barrier
    if (bug) __syncthreads();
  }
  // WITH barrier_inside_guard
  __syncthreads();
  if (threadIdx.x >= n) out[threadIdx.x] = 1;
}
FAULTY(barrier_inside_guard) {
  Array out(64);
  barrier_inside_guard<<<1, 64>>>(out, 40, bug);
  return out.read() == same(64, 1);
}

__global__ void barrier_in_uneven_loop(int* out, int n, bool bug) {
  for (int i = threadIdx.x; i < (bug ? n : 128); i += 64) {
    if (i < n) out[i] = i;
    // FAULT barrier_in_uneven_loop: divergent_barrier
    __syncthreads();
  }
  // WITH barrier_in_uneven_loop
  if (__syncthreads_count(1) != 64) out[threadIdx.x] = -1;
}
FAULTY(barrier_in_uneven_loop) {
  Array out(100);
  barrier_in_uneven_loop<<<1, 64>>>(out, 100, bug);
  return out.read() == counting(100);
}

__global__ void mask_names_absent_lanes(int* out, bool bug) {
  int value = threadIdx.x + 5;
  // FAULT mask_names_absent_lanes: warp_mask
  if (threadIdx.x < 16) value = __shfl_sync(bug ? whole_warp : 0xffff, value, 0);
  __syncthreads();
  out[threadIdx.x] = value;
}
FAULTY(mask_names_absent_lanes) {
  Array out(32);
  mask_names_absent_lanes<<<1, 32>>>(out, bug);
  return out.read() == table(32, [](int i) { return i < 16 ? 5 : i + 5; });
}

__global__ void mask_leaves_out_caller(int* out, bool bug) {
  // FAULT mask_leaves_out_caller: warp_mask count=1 item=31
  out[threadIdx.x] = __popc(__ballot_sync(bug ? 0x7fffffff : whole_warp, threadIdx.x % 2));
}
FAULTY(mask_leaves_out_caller) {
  Array out(32);
  mask_leaves_out_caller<<<1, 32>>>(out, bug);
  return out.read() == same(32, 16);
}

__global__ void masks_disagree(int* out, bool bug) {
  const unsigned mask = threadIdx.x < 16 ? 0xffff : bug ? whole_warp : 0xffff0000;
  // FAULT masks_disagree: warp_mask
  const int value = __shfl_xor_sync(mask, threadIdx.x, 1);
  __syncthreads();
  out[threadIdx.x] = value;
}
FAULTY(masks_disagree) {
  Array out(32);
  masks_disagree<<<1, 32>>>(out, bug);
  return out.read() == table(32, [](int i) { return i ^ 1; });
}

__global__ void produce(int* data, int value) {
  // WITH consumer_does_not_wait
  // WITH graph_lacks_an_edge
  data[threadIdx.x] = value;
}

__global__ void consume(const int* data, int* out) {
  // FAULT consumer_does_not_wait: unordered kernel=consume of='192 bytes'
  // FAULT stream_ignores_default_stream: unordered kernel=consume of='192 bytes'
  // FAULT graph_lacks_an_edge: unordered kernel=consume of='192 bytes'
  out[threadIdx.x] = data[threadIdx.x];
}

FAULTY(consumer_does_not_wait) {
  Array data(same(48, 0)), out(32);
  const Stream first, second;
  cudaDeviceSynchronize();
  produce<<<1, 32, 0, first>>>(data, 7);
  if (!bug) second.follow(first);
  consume<<<1, 32, 0, second>>>(data, out);
  return out.read() == same(32, 7);
}

FAULTY(stream_ignores_default_stream) {
  Array data(same(48, 1)), out(32);
  const Stream stream(bug ? cudaStreamNonBlocking : cudaStreamDefault);
  cudaDeviceSynchronize();
  // WITH stream_ignores_default_stream
  cudaMemsetAsync(data, 0, 192);
  consume<<<1, 32, 0, stream>>>(data, out);
  return out.read() == same(32, 0);
}

FAULTY(graph_lacks_an_edge) {
  Array data(same(48, 0)), out(32);
  const Stream first, second;
  cudaDeviceSynchronize();
  first.replay(1, [&] {
    second.follow(first);
    produce<<<1, 32, 0, first>>>(data, 7);
    if (!bug) second.follow(first);
    consume<<<1, 32, 0, second>>>(data, out);
    first.follow(second);
  });
  return out.read() == same(32, 7);
}

CORRECT(two_streams_share_an_allocation) {
  Array in(same(32, 3)), out(64);
  const Stream first, second;
  cudaDeviceSynchronize();
  consume<<<1, 32, 0, first>>>(in, out);
  consume<<<1, 32, 0, second>>>(in, out + 32);
  return out.read() == same(64, 3);
}

CORRECT(host_waits_between_streams) {
  Array data(32), out(32);
  const Stream first, second;
  produce<<<1, 32, 0, first>>>(data, 7);
  while (cudaStreamQuery(first) == cudaErrorNotReady) {
  }
  consume<<<1, 32, 0, second>>>(data, out);
  return out.read() == same(32, 7);
}

__global__ void all_write_one_value(const int* in, int* found) {
  __shared__ int is_any_odd;
  is_any_odd = 0;
  __syncthreads();
  if (in[threadIdx.x] % 2 != 0) is_any_odd = 1;
  __syncthreads();
  *found = is_any_odd;
}
CORRECT(all_write_one_value) {
  Array in(counting(64)), found(1);
  all_write_one_value<<<1, 64>>>(in, found);
  return found.read()[0] == 1;
}

__global__ void updates_that_look_first(int* product, int* greatest) {
  int seen = *product;
  for (int assumed = seen + 1; assumed != seen;) {
    assumed = seen;
    seen = atomicCAS(product, assumed, 2 * assumed);
  }
  if (*greatest < thread_index()) atomicMax(greatest, thread_index());
}
CORRECT(updates_that_look_first) {
  Array results(same(2, 1));
  updates_that_look_first<<<1, 16>>>(results, results + 1);
  return results.read() == std::vector{1 << 16, 15};
}

__global__ void spare_threads_return_early(int* out, int n) {
  __shared__ unsigned char bytes[64];
  const int t = threadIdx.x;
  if (t >= n) return;
  bytes[t] = t;
  __syncthreads();
  out[t] = bytes[n - 1 - t] + __shfl_sync(whole_warp, 0, 0);
}
CORRECT(spare_threads_return_early) {
  Array out(40);
  spare_threads_return_early<<<1, 64>>>(out, 40);
  return out.read() == counting(40, 39, -1);
}

__global__ void cooperative_groups_sum(int* partial, int* out) {
  __shared__ int of_tile[4];
  const cg::thread_block block = cg::this_thread_block();
  const auto tile = cg::tiled_partition<16>(block);
  const int sum = cg::reduce(tile, 1, cg::plus<int>());
  if (tile.thread_rank() == 0) of_tile[tile.meta_group_rank()] = sum;
  tile.sync();
  const int seen = of_tile[tile.meta_group_rank()];
  block.sync();
  if (threadIdx.x % 2 == 0) {
    const cg::coalesced_group even = cg::coalesced_threads();
    if (even.thread_rank() == 0) atomicAdd(&partial[blockIdx.x], seen + even.size());
  }
  cg::this_grid().sync();
  out[thread_index()] = partial[0] + partial[1];
}
CORRECT(cooperative_groups_sum) {
  Array partial(same(2, 0)), out(128);
  int* pointers[] = {partial, out};
  void* arguments[] = {&pointers[0], &pointers[1]};
  cudaLaunchCooperativeKernel(reinterpret_cast<void*>(cooperative_groups_sum), 2, 64, arguments);
  return out.read() == same(128, 128);
}

__global__ void flag_passes_a_message(int* message, int* flag, int* out) {
  if (threadIdx.x == 32) {
    *message = 42;
    __threadfence_block();
    atomicExch(flag, 1);
  } else if (threadIdx.x == 0) {
    while (atomicAdd(flag, 0) == 0) {
    }
    __threadfence_block();
    *out = *message;
  }
}
CORRECT(flag_passes_a_message) {
  Array message(1), flag(same(1, 0)), out(1);
  flag_passes_a_message<<<1, 64>>>(message, flag, out);
  return out.read()[0] == 42;
}

__global__ void halves_meet_apart(int* out, bool by_number) {
  __shared__ int shared[128];
  const int t = threadIdx.x;
  const auto own_half = cg::tiled_partition<64>(cg::this_thread_block());
  int sum = 0;
  for (int step = 0; step < 6; ++step) {
    if (step % 2 == 0) shared[t] = t + step;
    if (step % 2 == 1) sum += shared[t ^ 63];
    if (by_number) asm volatile("bar.sync %0, 64;" : : "r"(1 + t / 64) : "memory");
    if (!by_number) own_half.sync();
  }
  out[t] = sum;
}
CORRECT(halves_meet_apart) {
  Array out(256);
  halves_meet_apart<<<1, 128>>>(out, false);
  halves_meet_apart<<<1, 128>>>(out + 128, true);
  return out.read() == table(256, [](int i) { return 3 * ((i % 128) ^ 63) + 6; });
}

__global__ void threads_leave_in_other_ways(int* out, unsigned width, unsigned height) {
  if (threadIdx.x >= width || threadIdx.y >= height) return;
  __syncthreads();
  if (threadIdx.y > 0) asm volatile("exit;");
  __syncthreads();
  out[threadIdx.x] = 1;
}
CORRECT(threads_leave_in_other_ways) {
  Array out(5);
  threads_leave_in_other_ways<<<1, dim3(8, 8)>>>(out, 5, 5);
  return out.read() == same(5, 1);
}
