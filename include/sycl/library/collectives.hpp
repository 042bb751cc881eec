// How the work-items of any kind of group wait for each other, and exchange and combine values.
//
// On a CPU, each barrier or warp intrinsic costs a pass over the work-group, so values go through
// memory and one work-item combines them. A GPU uses shuffles, and memory only between warps.
#pragma once

#include <sycl/parallelism/sub_group.hpp>

namespace __weft {

/// Local memory that the kernel is not charged for. Each `Use` has its own.
template <class T, unsigned Count, class Use>
alignas(T) __WEFT_LOCAL unsigned char scratch[Count * sizeof(T)];

}  // namespace __weft

namespace sycl::detail {

template <class T, unsigned Count, class Use>
__WEFT_THIN T* scratch() noexcept {
  void* const memory = ::__weft::scratch<T, Count, Use>;
  return static_cast<T*>(memory);
}

struct Operands;
struct Prefixes;
struct Totals;
struct GroupTotal;

inline constexpr unsigned all_lanes = ~0U;
inline constexpr unsigned most_sub_groups = most_group_items / sub_group_lanes;

template <class Group>
inline constexpr bool is_work_group = Group::fence_scope == memory_scope::work_group;

/// Which lanes of its warp a group has, and which of them has a rank. Extensions add their groups.
template <class Group>
struct Lanes;

template <>
struct Lanes<sub_group> {
  static __WEFT_THIN unsigned mask(sub_group) noexcept { return all_lanes; }
  static __WEFT_THIN unsigned of_rank(sub_group, unsigned rank) noexcept { return rank; }
};

template <class Group>
__WEFT_THIN unsigned rank_in(const Group& g) noexcept {
  return static_cast<unsigned>(g.get_local_linear_id());
}

template <class Group>
__WEFT_THIN unsigned size_of(const Group& g) noexcept {
  return static_cast<unsigned>(g.get_local_linear_range());
}

template <class Group>
__WEFT_THIN void wait_for_all([[maybe_unused]] const Group& g) noexcept {
  if constexpr (is_work_group<Group>) {
    __weft_barrier();
  } else {
    __weft_warp_barrier(Lanes<Group>::mask(g));
  }
}

template <class Group>
__WEFT_THIN bool any_vote([[maybe_unused]] const Group& g, bool vote) noexcept {
  if constexpr (is_work_group<Group>) {
    return __weft_barrier_count(vote) != 0;
  } else {
    return __weft_warp_ballot(Lanes<Group>::mask(g), vote) != 0;
  }
}

template <class T>
__WEFT_THIN void copy_bytes(T* to, const T* from) noexcept {
  __builtin_memcpy(static_cast<void*>(to), static_cast<const void*>(from), sizeof(T));
}

/// The `x` of `rank` in a group within one warp.
template <class Group, class T>
__WEFT_THIN T shuffle(const Group& g, T x, unsigned rank) noexcept {
  const unsigned mask = Lanes<Group>::mask(g);
  const unsigned lane = Lanes<Group>::of_rank(g, rank);
  unsigned words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, static_cast<void*>(__builtin_addressof(x)), sizeof x);
  if constexpr (sizeof(T) <= 8) {
    words[0] = __weft_warp_shuffle(mask, words[0], lane);
    if constexpr (sizeof(T) > 4) words[1] = __weft_warp_shuffle(mask, words[1], lane);
  } else {
    for (unsigned& word : words) word = __weft_warp_shuffle(mask, word, lane);
  }
  __builtin_memcpy(static_cast<void*>(__builtin_addressof(x)), words, sizeof x);
  return x;
}

template <class Group, class T>
__WEFT_THIN T broadcast(const Group& g, T x, unsigned rank) noexcept {
  if constexpr (is_work_group<Group>) {
    T* const slot = scratch<T, 1, Operands>();
    if (rank_in(g) == rank) copy_bytes(slot, __builtin_addressof(x));
    __weft_barrier();
    copy_bytes(__builtin_addressof(x), slot);
    __weft_barrier();
    return x;
  } else {
    return shuffle(g, x, rank);
  }
}

/// The inclusive scan of the first `count` work-items in a group within one warp.
template <class Group, class T, class Operation>
__WEFT_THIN T scan_by_shuffles(const Group& g, T x, Operation operation, unsigned count) {
  const unsigned rank = rank_in(g);
  for (unsigned distance = 1; distance < sub_group_lanes; distance *= 2) {
    const T earlier = shuffle(g, x, rank < distance ? rank : rank - distance);
    if (rank >= distance && rank < count) x = static_cast<T>(operation(earlier, x));
  }
  return x;
}

/// Combines `count` values, of which there is at least one.
template <class T, class Operation>
__WEFT_THIN T fold(const T* values, unsigned count, Operation operation) {
  T sum = values[0];
  for (unsigned at = 1; at < count; ++at) sum = static_cast<T>(operation(sum, values[at]));
  return sum;
}

/// Folds the values in half until one is left, so that few steps wait for others.
template <class T, class Operation>
__WEFT_THIN T reduce_alone(T* values, unsigned count, Operation operation) {
  while (count > 1) {
    const size_t half = count / 2;
    const T* const upper = values + (count -= half);
    for (size_t at = 0; at < half; ++at)
      values[at] = static_cast<T>(operation(values[at], upper[at]));
  }
  return values[0];
}

template <bool IsInclusive, class T, class Operation>
__WEFT_THIN void scan_alone(const T* values, unsigned count, Operation operation, T* results) {
  T sum = results[0] = values[0];
  for (size_t at = 1; at < count; ++at) {
    if constexpr (!IsInclusive) results[at] = sum;
    sum = static_cast<T>(operation(sum, values[at]));
    if constexpr (IsInclusive) results[at] = sum;
  }
}

/// Where a work-group or a sub-group starts in its work-group.
template <class Group>
__WEFT_THIN unsigned first_of([[maybe_unused]] const Group& g) noexcept {
  if constexpr (is_work_group<Group>) {
    return 0;
  } else {
    return g.get_group_linear_id() * sub_group_lanes;
  }
}

/// Leaves each work-item's `x` in memory, where the leader finds them all.
template <class Group, class T>
__WEFT_THIN T* gather(const Group& g, const T& x) {
  T* const operands = scratch<T, most_group_items, Operands>();
  operands[is_work_group<Group> ? rank_in(g) : Here<3>::rank()] = x;
  wait_for_all(g);
  return operands + first_of(g);
}

template <class Group>
inline constexpr bool can_gather = is_work_group<Group> || std::is_same_v<Group, sub_group>;

/// Scans each warp of a work-group, and leaves the warps' sums in memory until the next barrier.
template <class T, class Operation>
__WEFT_THIN const T* scan_warps(T& x, Operation operation, unsigned rank, unsigned count) {
  T* const totals = scratch<T, most_sub_groups, Totals>();
  const unsigned lane = rank % sub_group_lanes;
  x = scan_by_shuffles(this_sub_group(), x, operation, rank < count ? sub_group_lanes : 0);
  if (lane == sub_group_lanes - 1 ? rank < count : rank == count - 1) {
    totals[rank / sub_group_lanes] = x;
  }
  __weft_barrier();
  return totals;
}

/// Gives every work-item the sum of the first `count`, of which there is at least one.
template <class Group, class T, class Operation>
__WEFT_THIN T reduce(const Group& g, T x, Operation operation, unsigned count) {
  if constexpr (can_gather<Group>) {
    if (on_cpu()) {
      T* const total = is_work_group<Group>
                           ? scratch<T, 1, GroupTotal>()
                           : scratch<T, most_sub_groups, Totals>() + first_of(g) / sub_group_lanes;
      T* const operands = gather(g, x);
      if (rank_in(g) == 0) *total = reduce_alone(operands, count, operation);
      wait_for_all(g);
      return *total;
    }
  }
  if constexpr (is_work_group<Group>) {
    const T* const totals = scan_warps(x, operation, rank_in(g), count);
    x = fold(totals, (count + sub_group_lanes - 1) / sub_group_lanes, operation);
    __weft_barrier();
    return x;
  } else {
    return shuffle(g, scan_by_shuffles(g, x, operation, count), count - 1);
  }
}

/// Gives each work-item the sum of those before it, and of itself if `IsInclusive`. Without that,
/// the first gets something of no meaning.
template <bool IsInclusive, class Group, class T, class Operation>
__WEFT_THIN T scan(const Group& g, T x, Operation operation) {
  const unsigned rank = rank_in(g);
  const unsigned count = size_of(g);
  if constexpr (can_gather<Group>) {
    if (on_cpu()) {
      T* const prefixes = scratch<T, most_group_items, Prefixes>();
      const T* const operands = gather(g, x);
      if (rank == 0) scan_alone<IsInclusive>(operands, count, operation, prefixes + first_of(g));
      wait_for_all(g);
      return prefixes[is_work_group<Group> ? rank : Here<3>::rank()];
    }
  }
  if constexpr (is_work_group<Group>) {
    const T* const totals = scan_warps(x, operation, rank, count);
    const unsigned lane = rank % sub_group_lanes;
    if constexpr (!IsInclusive) x = shuffle(this_sub_group(), x, lane == 0 ? 0 : lane - 1);
    if (rank >= sub_group_lanes) {
      const T before = fold(totals, rank / sub_group_lanes, operation);
      x = IsInclusive || lane != 0 ? static_cast<T>(operation(before, x)) : before;
    }
    __weft_barrier();
    return x;
  } else {
    x = scan_by_shuffles(g, x, operation, count);
    return IsInclusive ? x : shuffle(g, x, rank == 0 ? 0 : rank - 1);
  }
}

}  // namespace sycl::detail
