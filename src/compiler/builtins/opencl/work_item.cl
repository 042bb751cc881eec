// Work-item functions, barriers and fences.

#include "overloads.h"

PURE size_t __weft_global_id(uint dimension);
PURE size_t __weft_local_id(uint dimension);
PURE size_t __weft_group_id(uint dimension);
PURE size_t __weft_global_offset(uint dimension);
PURE size_t __weft_local_size(uint dimension);
PURE size_t __weft_group_count(uint dimension);
PURE uint __weft_dimensions(void);
__attribute__((convergent)) void __weft_barrier(void);
__attribute__((convergent)) void __weft_warp_barrier(uint mask);

BUILTIN uint get_work_dim(void) { return __weft_dimensions(); }
BUILTIN size_t get_global_id(uint d) { return __weft_global_id(d); }
BUILTIN size_t get_local_id(uint d) { return __weft_local_id(d); }
BUILTIN size_t get_group_id(uint d) { return __weft_group_id(d); }
BUILTIN size_t get_global_offset(uint d) { return __weft_global_offset(d); }
BUILTIN size_t get_local_size(uint d) { return __weft_local_size(d); }
BUILTIN size_t get_enqueued_local_size(uint d) { return __weft_local_size(d); }
BUILTIN size_t get_num_groups(uint d) { return __weft_group_count(d); }
BUILTIN size_t get_global_size(uint d) { return __weft_group_count(d) * __weft_local_size(d); }

static size_t global_index(uint d) { return get_global_id(d) - get_global_offset(d); }

BUILTIN size_t get_global_linear_id(void) {
  const size_t row = global_index(2) * get_global_size(1) + global_index(1);
  return row * get_global_size(0) + global_index(0);
}

BUILTIN size_t get_local_linear_id(void) {
  const size_t row = get_local_id(2) * get_local_size(1) + get_local_id(1);
  return row * get_local_size(0) + get_local_id(0);
}

// Where a grid may end with partial groups, these stand in for the functions of their last names.
// The intrinsics then speak of one piece of the grid: see GridPiece in image/image.hpp.

PURE size_t __weft_piece(uint offset);

enum PieceField { groups_before, other_groups, other_items, shortfall };

static size_t of_piece(enum PieceField field, uint d) {
  return d < 3 ? __weft_piece(sizeof(size_t) * (3 * field + min(d, 2U))) : 0;
}

#define WHOLE(name) __weft_whole_##name

size_t WHOLE(get_group_id)(uint d) { return get_group_id(d) + of_piece(groups_before, d); }
size_t WHOLE(get_num_groups)(uint d) { return get_num_groups(d) + of_piece(other_groups, d); }
size_t WHOLE(get_global_size)(uint d) { return get_global_size(d) + of_piece(other_items, d); }
size_t WHOLE(get_enqueued_local_size)(uint d) { return get_local_size(d) + of_piece(shortfall, d); }

size_t WHOLE(get_global_offset)(uint d) {
  return get_global_offset(d) - of_piece(groups_before, d) * WHOLE(get_enqueued_local_size)(d);
}

size_t WHOLE(get_global_linear_id)(void) {
  size_t id = 0;
  _Pragma("unroll") for (int d = 2; d >= 0; --d) {
    id = id * WHOLE(get_global_size)(d) + get_global_id(d) - WHOLE(get_global_offset)(d);
  }
  return id;
}

uint WHOLE(get_enqueued_num_sub_groups)(void) {
  uint items = 1;
  _Pragma("unroll") for (int d = 0; d < 3; ++d) items *= WHOLE(get_enqueued_local_size)(d);
  return (items + get_max_sub_group_size() - 1) / get_max_sub_group_size();
}

#define BARRIER BUILTIN __attribute__((convergent)) void

BARRIER barrier(cl_mem_fence_flags flags) { __weft_barrier(); }
BARRIER work_group_barrier(cl_mem_fence_flags flags) { __weft_barrier(); }
BARRIER work_group_barrier(cl_mem_fence_flags flags, memory_scope scope) { __weft_barrier(); }
BARRIER sub_group_barrier(cl_mem_fence_flags flags) { __weft_warp_barrier(~0U); }
BARRIER sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  __weft_warp_barrier(~0U);
}

BUILTIN void mem_fence(cl_mem_fence_flags flags) { __atomic_thread_fence(__ATOMIC_ACQ_REL); }
BUILTIN void read_mem_fence(cl_mem_fence_flags flags) { __atomic_thread_fence(__ATOMIC_ACQUIRE); }
BUILTIN void write_mem_fence(cl_mem_fence_flags flags) { __atomic_thread_fence(__ATOMIC_RELEASE); }

BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order,
                                    memory_scope scope) {
  if (order == memory_order_seq_cst) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
  } else if (order != memory_order_relaxed) {
    __atomic_thread_fence(__ATOMIC_ACQ_REL);
  }
}
