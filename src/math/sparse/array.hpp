#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace weft::math::sparse {

/// Asks for huge pages. Without them, most of the time of an analysis goes on page faults.
template <class T>
struct HugePages {
  using value_type = T;

  HugePages() = default;
  template <class Other>
  HugePages(const HugePages<Other>& /*other*/) {}

  T* allocate(std::size_t count) {
    constexpr std::uintptr_t page = 2 << 20;
    T* const start = std::allocator<T>().allocate(count);
    const auto first = (reinterpret_cast<std::uintptr_t>(start) + page - 1) / page * page;
    const auto end = reinterpret_cast<std::uintptr_t>(start + count) / page * page;
    if (first < end) {
      madvise(reinterpret_cast<void*>(first), end - first, MADV_HUGEPAGE);
    }
    return start;
  }

  void deallocate(T* start, std::size_t count) { std::allocator<T>().deallocate(start, count); }

  bool operator==(const HugePages&) const = default;
};

/// For what is as large as a matrix.
template <class T>
using Array = std::vector<T, HugePages<T>>;

}  // namespace weft::math::sparse
