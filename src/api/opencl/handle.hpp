#pragma once

#include <atomic>
#include <optional>
#include <utility>

#include "api/opencl/boundary.hpp"
#include "api/opencl/cl.hpp"
#include "core/slot_table.hpp"

/// Handles, and the counted objects behind them.
///
/// A handle is the address of a slot in a table that never shrinks. So any value can be checked
/// without reading through it, and one that was released still leads the loader to Weft, which
/// refuses it. Each object type names its `Handle`, its `noun` and the code for an `invalid` one.
namespace weft::opencl {

template <class T>
struct Slot {
  const cl_icd_dispatch* dispatch = dispatch_table();
  std::atomic<cl_uint> owners = 0;  ///< 0 in a free slot.
  /// Those that are the application's, so that a release too many cannot take one of Weft's.
  std::atomic<cl_uint> retained = 0;
  Slot* next_free = nullptr;
  std::optional<T> object;
};

template <class T>
using Table = core::SlotTable<Slot<T>>;

template <class T>
Slot<T>* find_live_slot(const void* handle) {
  Slot<T>* const slot = Table<T>::find(handle);
  return slot != nullptr && slot->owners.load(std::memory_order_acquire) != 0 ? slot : nullptr;
}

template <class T>
Slot<T>& slot_of(const void* handle, cl_int code = T::invalid) {
  Slot<T>* const slot = find_live_slot<T>(handle);
  require(slot != nullptr, code, "{} is not a live {}", handle, T::noun);
  return *slot;
}

/// Weft's own share in an object.
template <class T>
class Ref {
 public:
  Ref() = default;
  /// Refuses a handle that is not valid.
  explicit Ref(const void* handle) : slot_(&slot_of<T>(handle)) { ++slot_->owners; }
  Ref(const Ref& other) : slot_(other.slot_) {
    if (slot_ != nullptr) {
      ++slot_->owners;
    }
  }
  Ref(Ref&& other) noexcept : slot_(std::exchange(other.slot_, nullptr)) {}
  Ref& operator=(Ref other) noexcept {
    std::swap(slot_, other.slot_);
    return *this;
  }
  ~Ref() {
    if (slot_ != nullptr && --slot_->owners == 0) {
      slot_->object.reset();
      Table<T>::give_back(slot_);
    }
  }

  template <class... Args>
  static Ref make(Args&&... args) {
    Slot<T>* const slot = Table<T>::take();
    try {
      slot->object.emplace(std::forward<Args>(args)...);
    } catch (...) {
      Table<T>::give_back(slot);
      throw;
    }
    slot->owners.store(1, std::memory_order_release);
    return adopt(*slot);
  }

  /// Takes over a share that has already been counted.
  static Ref adopt(Slot<T>& slot) {
    Ref adopted;
    adopted.slot_ = &slot;
    return adopted;
  }

  /// Passes this share to the application.
  [[nodiscard]] auto hand_over() && {
    const auto given = handle();
    ++std::exchange(slot_, nullptr)->retained;
    return given;
  }

  [[nodiscard]] auto handle() const { return reinterpret_cast<typename T::Handle>(slot_); }
  explicit operator bool() const { return slot_ != nullptr; }
  T& operator*() const { return *slot_->object; }
  T* operator->() const { return &*slot_->object; }

 private:
  Slot<T>* slot_ = nullptr;
};

template <class T>
T* find(const void* handle) {
  Slot<T>* const slot = find_live_slot<T>(handle);
  return slot != nullptr ? &*slot->object : nullptr;
}

/// Borrows the object for the length of a call.
template <class T>
T& unwrap(typename T::Handle handle, cl_int code = T::invalid) {
  return *slot_of<T>(handle, code).object;
}

template <class T, class... Args>
typename T::Handle create(Args&&... args) {
  return Ref<T>::make(std::forward<Args>(args)...).hand_over();
}

template <class T>
void retain(typename T::Handle handle) {
  [[maybe_unused]] const auto same = Ref<T>(handle).hand_over();
}

template <class T>
void release(typename T::Handle handle) {
  Slot<T>& slot = slot_of<T>(handle);
  cl_uint retained = slot.retained;
  do {
    require(retained != 0, T::invalid, "the {} was released more often than it was retained",
            T::noun);
  } while (!slot.retained.compare_exchange_weak(retained, retained - 1));
  Ref<T>::adopt(slot);
}

template <class T>
cl_uint reference_count(typename T::Handle handle) {
  return slot_of<T>(handle).owners;
}

}  // namespace weft::opencl
