#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "api/cuda/refusal.hpp"
#include "core/slot_table.hpp"
#include "core/sync.hpp"

/// Handles, and the objects behind them. Looking one up takes no lock, and refuses any value that
/// is not live. Each object type names its `Handle`, its `noun` and the code for an `invalid` one.
namespace weft::cuda {

template <class T>
struct Slot {
  std::atomic<T*> object = nullptr;
  core::SpinLock lock;
  std::shared_ptr<T> owner;
  Slot* next_free = nullptr;

  std::shared_ptr<T> share() {
    const std::scoped_lock hold(lock);
    return owner;
  }

  /// Null if the slot was free already.
  std::shared_ptr<T> vacate() {
    std::unique_lock hold(lock);
    object = nullptr;
    std::shared_ptr<T> former = std::move(owner);
    hold.unlock();
    if (former) {
      core::SlotTable<Slot>::give_back(this);
    }
    return former;
  }
};

template <class T>
typename T::Handle publish(std::shared_ptr<T> object) {
  Slot<T>* const slot = core::SlotTable<Slot<T>>::take();
  const std::scoped_lock hold(slot->lock);
  slot->owner = std::move(object);
  slot->object.store(slot->owner.get(), std::memory_order_release);
  return reinterpret_cast<typename T::Handle>(slot);
}

/// Returns what `get` finds in the handle's slot, which must be something.
template <class T, class Get>
auto from_slot(const void* handle, Get get) {
  Slot<T>* const slot = core::SlotTable<Slot<T>>::find(handle);
  auto found = slot != nullptr ? get(*slot) : nullptr;
  require(found != nullptr, T::invalid, "{} is not a live {}", handle, T::noun);
  return found;
}

/// Borrows the object for the length of a call.
template <class T>
T& unwrap(typename T::Handle handle) {
  return *from_slot<T>(handle,
                       [](Slot<T>& slot) { return slot.object.load(std::memory_order_acquire); });
}

template <class T>
std::shared_ptr<T> share(typename T::Handle handle) {
  return from_slot<T>(handle, [](Slot<T>& slot) { return slot.share(); });
}

/// Null if the handle is not live.
template <class T>
std::shared_ptr<T> find(const void* handle) {
  Slot<T>* const slot = core::SlotTable<Slot<T>>::find(handle);
  return slot != nullptr ? slot->share() : nullptr;
}

/// Ends the handle, and returns its share in the object.
template <class T>
std::shared_ptr<T> withdraw(typename T::Handle handle) {
  return from_slot<T>(handle, [](Slot<T>& slot) { return slot.vacate(); });
}

template <class T, class Predicate>
void withdraw_if(Predicate is_doomed) {
  core::SlotTable<Slot<T>>::for_each([&](Slot<T>& slot) {
    if (const std::shared_ptr<T> object = slot.share(); object && is_doomed(*object)) {
      slot.vacate();
    }
  });
}

}  // namespace weft::cuda
