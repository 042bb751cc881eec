// Weft's intrinsics, as compiler/ir/intrinsics.hpp describes them, but for those that print.

#include "compiler/ptx/library/device.cuh"
#include "image/gpu_abi.hpp"

using std::uint32_t;
using std::uint64_t;
using weft::image::GpuLaunch;

extern "C" {
// The compiler answers these two. In CUDA's model, a grid has no offset and runs in one piece.
DEVICE __attribute__((const)) bool __weft_grid_is_whole();
DEVICE __attribute__((const)) uint64_t __weft_launch_word(uint32_t offset);

// The driver provides these.
DEVICE void* heap_allocate(uint64_t bytes) asm("malloc");
DEVICE void heap_release(void* memory) asm("free");
}

#define REGISTER(name, dimension, otherwise)            \
  (dimension == 0   ? __nvvm_read_ptx_sreg_##name##_x() \
   : dimension == 1 ? __nvvm_read_ptx_sreg_##name##_y() \
   : dimension == 2 ? __nvvm_read_ptx_sreg_##name##_z() \
                    : otherwise)
#define OF_LAUNCH(field, dimension, otherwise)                                                     \
  (dimension < 3 ? __weft_launch_word(offsetof(GpuLaunch, field) + (dimension * sizeof(uint64_t))) \
                 : otherwise)

HELPER uint64_t block_id(uint32_t d) { return static_cast<uint32_t>(REGISTER(ctaid, d, 0)); }
HELPER uint64_t block_count(uint32_t d) { return static_cast<uint32_t>(REGISTER(nctaid, d, 1)); }
HELPER uint64_t grid_counter() { return __weft_launch_word(offsetof(GpuLaunch, grid_barrier)); }

/// The low half of the counter holds the blocks that have come, and the high half the rounds.
HELPER void wait_for_all_blocks(uint64_t counter) {
  const auto blocks = static_cast<uint32_t>(block_count(0) * block_count(1) * block_count(2));
  uint64_t found;
  asm volatile("atom.acq_rel.gpu.global.add.u64 %0, [%1], 1;"
               : "=l"(found)
               : "l"(counter)
               : "memory");
  if (static_cast<uint32_t>(found) + 1 == blocks) {
    const uint64_t next_round = (uint64_t{1} << 32) - blocks;
    asm volatile("red.relaxed.gpu.global.add.u64 [%0], %1;" ::"l"(counter), "l"(next_round)
                 : "memory");
    return;
  }
  for (uint64_t now = found; now >> 32 == found >> 32;) {
    asm volatile("ld.acquire.gpu.global.u64 %0, [%1];" : "=l"(now) : "l"(counter) : "memory");
  }
}

extern "C" {

DEVICE uint64_t __weft_local_id(uint32_t d) { return static_cast<uint32_t>(REGISTER(tid, d, 0)); }
DEVICE uint64_t __weft_local_size(uint32_t d) {
  return static_cast<uint32_t>(REGISTER(ntid, d, 1));
}

DEVICE uint64_t __weft_global_id(uint32_t d) {
  const uint64_t first = __weft_grid_is_whole() ? 0 : OF_LAUNCH(first_item, d, 0);
  return (block_id(d) * __weft_local_size(d)) + __weft_local_id(d) + first;
}
DEVICE uint64_t __weft_group_id(uint32_t d) {
  return block_id(d) + (__weft_grid_is_whole() ? 0 : OF_LAUNCH(first_group, d, 0));
}
DEVICE uint64_t __weft_global_offset(uint32_t d) {
  return __weft_grid_is_whole() ? 0 : OF_LAUNCH(global_offset, d, 0);
}
DEVICE uint64_t __weft_group_count(uint32_t d) {
  return __weft_grid_is_whole() ? block_count(d) : OF_LAUNCH(group_count, d, 1);
}
DEVICE uint32_t __weft_dimensions() { return __weft_launch_word(offsetof(GpuLaunch, dimensions)); }
DEVICE uint64_t __weft_piece(uint32_t offset) {
  return __weft_launch_word(offsetof(GpuLaunch, piece) + offset);
}

DEVICE void __weft_barrier() { __syncthreads(); }
DEVICE int __weft_barrier_count(int vote) { return __nvvm_bar0_popc(vote); }
DEVICE int __weft_is_cooperative() { return grid_counter() != 0; }

DEVICE void __weft_grid_barrier() {
  if (grid_counter() == 0) __builtin_trap();
  __nvvm_barrier_sync(0);
  if ((__weft_local_id(0) | __weft_local_id(1) | __weft_local_id(2)) == 0) {
    wait_for_all_blocks(grid_counter());
  }
  __nvvm_barrier_sync(0);
}

DEVICE void __weft_warp_barrier(uint32_t mask) { __nvvm_bar_warp_sync(mask); }
DEVICE uint32_t __weft_warp_shuffle(uint32_t mask, uint32_t value, uint32_t lane) {
  return __nvvm_shfl_sync_idx_i32(mask, value, lane, 31);
}
DEVICE uint32_t __weft_warp_ballot(uint32_t mask, int vote) {
  return __nvvm_vote_ballot_sync(mask, vote != 0);
}
DEVICE uint32_t __weft_warp_match(uint32_t mask, uint32_t value) {
  return __nvvm_match_any_sync_i32(mask, value);
}
DEVICE uint32_t __weft_warp_active() { return __nvvm_activemask(); }

DEVICE void* __weft_allocate(uint64_t bytes) { return heap_allocate(bytes); }
DEVICE void __weft_release(void* memory) { heap_release(memory); }
DEVICE uint64_t __weft_clock() { return __nvvm_read_ptx_sreg_clock64(); }
DEVICE void __weft_pause(uint32_t nanoseconds) {
  asm volatile("nanosleep.u32 %0;" ::"r"(nanoseconds) : "memory");
}
DEVICE void __weft_trap() { __builtin_trap(); }

DEVICE void __weft_exit() { asm volatile("exit;" ::: "memory"); }
DEVICE uint32_t __weft_space_of(const void* pointer) {
  if (__nvvm_isspacep_shared(pointer)) return 3;
  if (__nvvm_isspacep_const(pointer)) return 4;
  return __nvvm_isspacep_local(pointer) ? 5 : 1;
}
DEVICE uint32_t __weft_dynamic_local_bytes() {
  uint32_t bytes;
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(bytes));
  return bytes;
}
DEVICE uint64_t __weft_grid_workspace() { return grid_counter(); }
}
