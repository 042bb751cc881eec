#pragma once

#include <cstddef>
#include <vector>

/// A queue makes commands in bursts of hundreds, and malloc's own cache holds only seven blocks of
/// a size. So a thread that makes commands keeps the small blocks that it frees, up to a limit.
namespace weft::core {

void* take_block(std::size_t bytes);
/// On any thread. `bytes` is what `take_block` was given.
void return_block(void* block, std::size_t bytes) noexcept;

template <class T>
struct Recycler {
  using value_type = T;

  Recycler() = default;
  template <class Other>
  explicit Recycler(Recycler<Other> /*other*/) {}

  T* allocate(std::size_t count) {
    static_assert(alignof(T) <= __STDCPP_DEFAULT_NEW_ALIGNMENT__);
    return static_cast<T*>(take_block(count * sizeof(T)));
  }
  void deallocate(T* block, std::size_t count) { return_block(block, count * sizeof(T)); }

  bool operator==(const Recycler&) const = default;
};

template <class T>
using RecycledVector = std::vector<T, Recycler<T>>;

}  // namespace weft::core
