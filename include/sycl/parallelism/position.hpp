// Where the calling work-item is. Nothing is asked before it is needed, because a CPU runs a kernel
// faster if it never asks about its group.
#pragma once

#include <sycl/detail/intrinsics.hpp>
#include <sycl/parallelism/id.hpp>

namespace sycl::detail {

/// An id or a range of what `query` says for each dimension.
template <class Result, size_t (*query)(int)>
__WEFT_THIN Result from_axes() noexcept {
  if constexpr (Result::dimensions == 1) {
    return {query(0)};
  } else if constexpr (Result::dimensions == 2) {
    return {query(1), query(0)};
  } else {
    return {query(2), query(1), query(0)};
  }
}

template <int D>
struct Here {
  using Id = id<D>;
  using Range = range<D>;

  static __WEFT_THIN Id global_id() noexcept { return from_axes<Id, __weft_global_id>(); }
  static __WEFT_THIN Id local_id() noexcept { return from_axes<Id, __weft_local_id>(); }
  static __WEFT_THIN Id group_id() noexcept { return from_axes<Id, __weft_group_id>(); }
  static __WEFT_THIN Id offset() noexcept { return from_axes<Id, __weft_global_offset>(); }
  static __WEFT_THIN Range group_size() noexcept { return from_axes<Range, __weft_local_size>(); }
  static __WEFT_THIN Range groups() noexcept { return from_axes<Range, __weft_group_count>(); }

  /// The work-item's place in its group, and how many there are.
  static __WEFT_THIN size_t rank() noexcept { return linear_index(local_id(), group_size()); }
  static __WEFT_THIN size_t items() noexcept { return group_size().size(); }
};

__WEFT_THIN bool on_cpu() noexcept { return __weft_architecture() == 0; }

}  // namespace sycl::detail
