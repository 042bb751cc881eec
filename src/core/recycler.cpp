#include "core/recycler.hpp"

#include <algorithm>
#include <array>
#include <new>
#include <utility>

#include "base/round_up.hpp"
#include "core/memory_tools.hpp"

namespace weft::core {
namespace {

constexpr std::size_t size_step = 16;
constexpr std::size_t largest_kept_block = 1024;
constexpr std::size_t most_kept_bytes = std::size_t{2} << 20;

struct Spare {
  Spare* next;
};

/// It has no destructor, since commands are also freed while a thread or the process ends.
struct Shelves {
  Spare*& holding(std::size_t size) { return by_size[size / size_step]; }

  std::array<Spare*, (largest_kept_block / size_step) + 1> by_size{};
  std::size_t room = 0;  ///< None on a thread that only frees, which would hoard in vain.
  bool was_opened = false;
};
constinit thread_local Shelves shelves;

class Keeper {
 public:
  Keeper() { shelves.room = is_malloc_watched() ? 0 : most_kept_bytes; }
  Keeper(const Keeper&) = delete;
  Keeper& operator=(const Keeper&) = delete;
  ~Keeper() {
    shelves.room = 0;
    for (Spare*& spare : shelves.by_size) {
      while (spare != nullptr) {
        ::operator delete(std::exchange(spare, spare->next));
      }
    }
  }
};

std::size_t size_for(std::size_t bytes) {
  return round_up(std::max(bytes, sizeof(Spare)), size_step);
}

}  // namespace

void* take_block(std::size_t bytes) {
  if (bytes > largest_kept_block) {
    return ::operator new(bytes);
  }
  Shelves& own = shelves;
  const std::size_t size = size_for(bytes);
  if (Spare*& spare = own.holding(size); spare != nullptr) {
    own.room += size;
    __builtin_prefetch(spare->next, 1);
    return std::exchange(spare, spare->next);
  }
  if (!std::exchange(own.was_opened, true)) {
    thread_local const Keeper keeper;
  }
  return ::operator new(size);
}

void return_block(void* block, std::size_t bytes) noexcept {
  Shelves& own = shelves;
  const std::size_t size = size_for(bytes);
  if (bytes > largest_kept_block || size > own.room) {
    ::operator delete(block);
    return;
  }
  own.room -= size;
  own.holding(size) = new (block) Spare{own.holding(size)};
}

}  // namespace weft::core
