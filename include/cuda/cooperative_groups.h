// Cooperative groups: blocks, grids, tiles and coalesced groups, and the ways to partition them.
#ifndef _COOPERATIVE_GROUPS_H_
#define _COOPERATIVE_GROUPS_H_

#if defined(__CUDACC__) && defined(__CUDA__)
#include "detail/groups.h"
#include "detail/partitions.h"
#include "detail/tiles.h"

namespace cooperative_groups {

template <class Group>
__WEFT_DEVICE void sync(const Group& group) {
  group.sync();
}

template <class Group>
__WEFT_DEVICE auto thread_rank(const Group& group) -> decltype(group.thread_rank()) {
  return group.thread_rank();
}

template <class Group>
__WEFT_DEVICE auto group_size(const Group& group) -> decltype(group.num_threads()) {
  return group.num_threads();
}

template <class Group, class Function, class... Arguments>
__WEFT_DEVICE void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
  if (group.thread_rank() == 0) function(static_cast<Arguments&&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
__WEFT_DEVICE auto invoke_one_broadcast(const Group& group, Function&& function,
                                        Arguments&&... arguments)
    -> __weft::Plain<decltype(function(static_cast<Arguments&&>(arguments)...))> {
  using Result = __weft::Plain<decltype(function(static_cast<Arguments&&>(arguments)...))>;
  __weft::Room<Result> result = {};
  if (group.thread_rank() == 0) result.put(function(static_cast<Arguments&&>(arguments)...));
  return group.shfl(result, 0).get();
}

// The names from before CUDA 12.
namespace experimental {
using cooperative_groups::block_tile_memory;
using cooperative_groups::this_thread_block;
using cooperative_groups::tiled_partition;
}  // namespace experimental

}  // namespace cooperative_groups
#endif

#endif
