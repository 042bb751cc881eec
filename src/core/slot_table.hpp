#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <utility>

#include "core/fork.hpp"
#include "core/sync.hpp"

namespace weft::core {

/// The process's slots of one type, whose addresses serve an API as handles. The table never
/// shrinks, so any value can be checked without a lock and without reading through it.
/// A Slot has a member `Slot* next_free`.
template <class Slot>
class SlotTable {
 public:
  /// The slot at `address`, whether taken or free, or null.
  static Slot* find(const void* address) {
    const std::size_t count = block_count.load(std::memory_order_acquire);
    for (std::size_t block = 0; block < count; ++block) {
      const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(address) -
                                    reinterpret_cast<std::uintptr_t>(blocks[block]);
      if (offset < size_of_block(block) * sizeof(Slot) && offset % sizeof(Slot) == 0) {
        return &blocks[block][offset / sizeof(Slot)];
      }
    }
    return nullptr;
  }

  template <class Visit>
  static void for_each(Visit visit) {
    const std::size_t count = block_count.load(std::memory_order_acquire);
    for (std::size_t block = 0; block < count; ++block) {
      for (std::size_t index = 0; index < size_of_block(block); ++index) {
        visit(blocks[block][index]);
      }
    }
  }

  static Slot* take() {
    [[maybe_unused]] static const auto* const guard = new ForkGuard(lock);
    const std::scoped_lock hold(lock);
    if (first_free == nullptr) {
      grow();
    }
    return std::exchange(first_free, first_free->next_free);
  }

  /// Slots are reused oldest first, so that a stale handle stays invalid for a while.
  static void give_back(Slot* slot) {
    const std::scoped_lock hold(lock);
    append(slot);
  }

 private:
  static constexpr std::size_t size_of_block(std::size_t block) { return std::size_t{32} << block; }

  static void append(Slot* slot) {
    slot->next_free = nullptr;
    (first_free == nullptr ? first_free : last_free->next_free) = slot;
    last_free = slot;
  }

  static void grow() {
    const std::size_t block = block_count;
    blocks.at(block) = new Slot[size_of_block(block)];
    for (std::size_t index = 0; index < size_of_block(block); ++index) {
      append(&blocks[block][index]);
    }
    ++block_count;
  }

  static inline SpinLock lock;
  static inline std::array<Slot*, 32> blocks{};
  static inline std::atomic<std::size_t> block_count = 0;
  static inline Slot* first_free = nullptr;
  static inline Slot* last_free = nullptr;
};

}  // namespace weft::core
