// Reductions and scans, of what work-items hold and of ranges in memory.
#pragma once

#include <sycl/library/functional.hpp>
#include <sycl/library/group_functions.hpp>

namespace sycl {
namespace detail {

template <class Pointer>
using Pointee = std::remove_cv_t<std::remove_reference_t<decltype(*std::declval<Pointer>())>>;

template <class T, class Operation>
__WEFT_THIN T identity_for(const Operation&) {
  static_assert(has_known_identity_v<Operation, T>,
                "SYCL knows no identity of this operation for this type: give an initial value");
  constexpr T value = known_identity_v<Operation, T>;
  return value;
}

/// The sum of a range that is not empty.
template <class T, class Group, class Pointer, class Operation>
__WEFT_THIN T joint_sum(const Group& g, Pointer first, std::ptrdiff_t count, Operation operation) {
  const std::ptrdiff_t rank = rank_in(g);
  const std::ptrdiff_t size = size_of(g);
  T sum = static_cast<T>(*(first + (rank < count ? rank : 0)));
  for (std::ptrdiff_t at = rank + size; at < count; at += size) {
    sum = static_cast<T>(operation(sum, static_cast<T>(*(first + at))));
  }
  return reduce(g, sum, operation, static_cast<unsigned>(count < size ? count : size));
}

/// Without `has_start`, which only an inclusive scan may lack, `sum` is of no account.
template <bool IsInclusive, class Group, class In, class Out, class T, class Operation>
__WEFT_THIN Out joint_scan(const Group& g, In first, In last, Out result, T sum, bool has_start,
                           Operation operation) {
  const std::ptrdiff_t count = last - first;
  const unsigned rank = rank_in(g);
  const auto after_sum = [&](const T& x) {
    return has_start ? static_cast<T>(operation(sum, x)) : x;
  };
  wait_for_all(g);
  if (on_cpu()) {
    for (std::ptrdiff_t at = 0; rank == 0 && at < count; ++at, has_start = true) {
      const T next = after_sum(static_cast<T>(*(first + at)));
      *(result + at) = static_cast<Pointee<Out>>(IsInclusive ? next : sum);
      sum = next;
    }
  } else {
    for (std::ptrdiff_t start = 0; start < count; start += size_of(g), has_start = true) {
      const std::ptrdiff_t at = start + rank;
      const bool has_element = at < count;
      const T x = has_element ? static_cast<T>(*(first + at)) : T();
      const T part = scan<IsInclusive>(g, x, operation);
      const T own = IsInclusive || rank != 0 ? after_sum(part) : sum;
      if (has_element) *(result + at) = static_cast<Pointee<Out>>(own);
      sum = broadcast(g, IsInclusive ? own : static_cast<T>(operation(own, x)), size_of(g) - 1);
    }
  }
  wait_for_all(g);
  return result + count;
}

}  // namespace detail

template <class Group, class T, class Operation, detail::IfGroup<Group, T> = 0>
__WEFT_THIN T reduce_over_group(Group g, T x, Operation operation) {
  return detail::reduce(g, x, operation, detail::size_of(g));
}

template <class Group, class V, class T, class Operation, detail::IfGroup<Group, T> = 0>
__WEFT_THIN T reduce_over_group(Group g, V x, T init, Operation operation) {
  return static_cast<T>(operation(init, sycl::reduce_over_group(g, static_cast<T>(x), operation)));
}

template <class Group, class Pointer, class T, class Operation, detail::IfGroup<Group, T> = 0>
__WEFT_THIN T joint_reduce(Group g, Pointer first, Pointer last, T init, Operation operation) {
  detail::wait_for_all(g);
  if (first == last) return init;
  return static_cast<T>(operation(init, detail::joint_sum<T>(g, first, last - first, operation)));
}

template <class Group, class Pointer, class Operation, detail::IfGroup<Group> = 0>
__WEFT_THIN detail::Pointee<Pointer> joint_reduce(Group g, Pointer first, Pointer last,
                                                  Operation operation) {
  using T = detail::Pointee<Pointer>;
  detail::wait_for_all(g);
  if (first != last) return detail::joint_sum<T>(g, first, last - first, operation);
  if constexpr (has_known_identity_v<Operation, T>) {
    return detail::identity_for<T>(operation);
  } else {
    return T();
  }
}

template <class Group, class V, class T, class Operation, detail::IfGroup<Group, T> = 0>
__WEFT_THIN T exclusive_scan_over_group(Group g, V x, T init, Operation operation) {
  const T before = detail::scan<false>(g, static_cast<T>(x), operation);
  return detail::rank_in(g) == 0 ? init : static_cast<T>(operation(init, before));
}

template <class Group, class T, class Operation, detail::IfGroup<Group, T> = 0>
__WEFT_THIN T exclusive_scan_over_group(Group g, T x, Operation operation) {
  const T before = detail::scan<false>(g, x, operation);
  return detail::rank_in(g) == 0 ? detail::identity_for<T>(operation) : before;
}

template <class Group, class T, class Operation, detail::IfGroup<Group, T> = 0>
__WEFT_THIN T inclusive_scan_over_group(Group g, T x, Operation operation) {
  return detail::scan<true>(g, x, operation);
}

template <class Group, class V, class T, class Operation, detail::IfGroup<Group, T> = 0>
__WEFT_THIN T inclusive_scan_over_group(Group g, V x, Operation operation, T init) {
  return static_cast<T>(operation(init, detail::scan<true>(g, static_cast<T>(x), operation)));
}

template <class Group, class In, class Out, class T, class Operation, detail::IfGroup<Group, T> = 0>
__WEFT_THIN Out joint_exclusive_scan(Group g, In first, In last, Out result, T init,
                                     Operation operation) {
  return detail::joint_scan<false>(g, first, last, result, init, true, operation);
}

template <class Group, class In, class Out, class Operation, detail::IfGroup<Group> = 0>
__WEFT_THIN Out joint_exclusive_scan(Group g, In first, In last, Out result, Operation operation) {
  const auto init = detail::identity_for<detail::Pointee<Out>>(operation);
  return detail::joint_scan<false>(g, first, last, result, init, true, operation);
}

template <class Group, class In, class Out, class Operation, class T, detail::IfGroup<Group, T> = 0>
__WEFT_THIN Out joint_inclusive_scan(Group g, In first, In last, Out result, Operation operation,
                                     T init) {
  return detail::joint_scan<true>(g, first, last, result, init, true, operation);
}

template <class Group, class In, class Out, class Operation, detail::IfGroup<Group> = 0>
__WEFT_THIN Out joint_inclusive_scan(Group g, In first, In last, Out result, Operation operation) {
  return detail::joint_scan<true>(g, first, last, result, detail::Pointee<Out>(), false, operation);
}

}  // namespace sycl
