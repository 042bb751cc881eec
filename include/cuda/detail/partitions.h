// Ways to cut a group into smaller ones.
#pragma once

#include "tiles.h"

namespace __weft {

// Of `members`, those whose ranks fall in the same run of `count` as this lane's.
__WEFT_DEVICE unsigned run_of_members(unsigned members, unsigned count) {
  const unsigned first = __popc(members & lanes_below()) / count * count;
  const unsigned from_first = members & (all_lanes << bit_of_rank(members, first));
  if (count >= static_cast<unsigned>(__popc(from_first))) return from_first;
  return from_first & ~(all_lanes << bit_of_rank(from_first, count));
}

template <class Group>
__WEFT_DEVICE unsigned lanes_to_partition(const Group& group) {
  return group.__members().lanes;
}
template <unsigned threads, class Parent>
__WEFT_DEVICE unsigned lanes_to_partition(
    const cooperative_groups::thread_block_tile<threads, Parent>& tile) {
  static_assert(threads <= warpSize, "only a group within one warp can be partitioned by value");
  return tile.__members().lanes;
}

}  // namespace __weft

namespace cooperative_groups {

template <unsigned threads, class Parent>
__WEFT_DEVICE thread_block_tile<threads, Parent> tiled_partition(const Parent& parent) {
  return thread_block_tile<threads, Parent>(parent);
}

__WEFT_DEVICE thread_block_tile<1> this_thread() { return tiled_partition<1>(this_thread_block()); }

__WEFT_DEVICE thread_group tiled_partition(const thread_group& parent, unsigned threads) {
  if (threads == 0 || threads > warpSize || (threads & (threads - 1)) != 0) {
    __weft_assert_failed("the size of a tile is a power of two, up to 32", __FILE__, __LINE__,
                         __func__);
    __weft_trap();
  }
  // A block's last warp may be short.
  const unsigned to_end = __weft::threads_in_block() - (__weft::rank_in_block() - __weft::lane());
  const unsigned existing = to_end < warpSize ? (1U << to_end) - 1 : __weft::all_lanes;
  return thread_group(
      __weft::some_lanes(__weft::run_of_members(parent.__members().lanes & existing, threads)));
}

__WEFT_DEVICE coalesced_group tiled_partition(const coalesced_group& parent, unsigned threads) {
  const thread_group tile = tiled_partition(static_cast<const thread_group&>(parent), threads);
  return coalesced_group(tile.__members().lanes,
                         {parent.thread_rank() / threads, (parent.size() + threads - 1) / threads});
}

template <class Group, class Label>
__WEFT_DEVICE coalesced_group labeled_partition(const Group& group, Label label) {
  return coalesced_group(__weft::match(__weft::lanes_to_partition(group), label));
}

template <class Group>
__WEFT_DEVICE coalesced_group binary_partition(const Group& group, bool side) {
  const unsigned lanes = __weft::lanes_to_partition(group);
  const unsigned same = __weft::match(lanes, side);
  return same == lanes ? coalesced_group(same) : coalesced_group(same, {side, 2});
}

}  // namespace cooperative_groups
