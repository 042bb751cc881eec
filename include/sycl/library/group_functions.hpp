// Barriers, broadcasts, votes and shuffles.
#pragma once

#include <sycl/library/collectives.hpp>

namespace sycl {
namespace detail {

template <class Group, class T = int>
using IfGroup = std::enable_if_t<is_group_v<Group> && std::is_trivially_copyable_v<T>, int>;

template <class Group, class T>
using IfWithinWarp = std::enable_if_t<!is_work_group<Group>, IfGroup<Group, T>>;

/// Whether `predicate` gives `wanted` for any element.
template <class Group, class Pointer, class Predicate>
__WEFT_THIN bool joint_find(const Group& g, Pointer first, Pointer last, Predicate predicate,
                            bool wanted) {
  wait_for_all(g);
  bool is_found = false;
  for (std::ptrdiff_t at = rank_in(g); at < last - first; at += size_of(g)) {
    is_found |= static_cast<bool>(predicate(*(first + at))) == wanted;
  }
  return any_vote(g, is_found);
}

}  // namespace detail

template <class Group, detail::IfGroup<Group> = 0>
__WEFT_THIN void group_barrier(Group g, memory_scope scope = Group::fence_scope) {
  const bool is_wider = scope > Group::fence_scope;
  if (is_wider) atomic_fence(memory_order::release, scope);
  detail::wait_for_all(g);
  if (is_wider) atomic_fence(memory_order::acquire, scope);
}

template <class Group, class T, detail::IfGroup<Group, T> = 0>
__WEFT_THIN T group_broadcast(Group g, T x, typename Group::linear_id_type local_linear_id = 0) {
  return detail::broadcast(g, x, static_cast<unsigned>(local_linear_id));
}

template <class Group, class T, detail::IfGroup<Group, T> = 0>
__WEFT_THIN T group_broadcast(Group g, T x, typename Group::id_type local_id) {
  const size_t rank = detail::linear_index(local_id, g.get_local_range());
  return detail::broadcast(g, x, static_cast<unsigned>(rank));
}

// Each looks for a vote that is `wanted`, and gives `if_found` if there is one.
#define __WEFT_VOTE(name, wanted, if_found)                                                  \
  template <class Group, detail::IfGroup<Group> = 0>                                         \
  __WEFT_THIN bool name##_group(Group g, bool vote) {                                        \
    return detail::any_vote(g, vote == wanted) == if_found;                                  \
  }                                                                                          \
  template <class Group, class T, class Predicate, detail::IfGroup<Group> = 0>               \
  __WEFT_THIN bool name##_group(Group g, T x, Predicate predicate) {                         \
    return sycl::name##_group(g, static_cast<bool>(predicate(x)));                           \
  }                                                                                          \
  template <class Group, class Pointer, class Predicate, detail::IfGroup<Group> = 0>         \
  __WEFT_THIN bool joint_##name(Group g, Pointer first, Pointer last, Predicate predicate) { \
    return detail::joint_find(g, first, last, predicate, wanted) == if_found;                \
  }
__WEFT_VOTE(any_of, true, true)
__WEFT_VOTE(all_of, false, false)
__WEFT_VOTE(none_of, true, false)
#undef __WEFT_VOTE

template <class Group, class T, detail::IfWithinWarp<Group, T> = 0>
__WEFT_THIN T shift_group_left(Group g, T x, typename Group::linear_id_type delta = 1) {
  return detail::shuffle(g, x, detail::rank_in(g) + delta);
}

template <class Group, class T, detail::IfWithinWarp<Group, T> = 0>
__WEFT_THIN T shift_group_right(Group g, T x, typename Group::linear_id_type delta = 1) {
  return detail::shuffle(g, x, detail::rank_in(g) - delta);
}

template <class Group, class T, detail::IfWithinWarp<Group, T> = 0>
__WEFT_THIN T permute_group_by_xor(Group g, T x, typename Group::linear_id_type mask) {
  return detail::shuffle(g, x, detail::rank_in(g) ^ mask);
}

template <class Group, class T, detail::IfWithinWarp<Group, T> = 0>
__WEFT_THIN T select_from_group(Group g, T x, typename Group::id_type remote_local_id) {
  return detail::shuffle(g, x, static_cast<unsigned>(remote_local_id[0]));
}

}  // namespace sycl
