#pragma once

#include <sycl/memory/usm.hpp>

namespace sycl {

template <class T, usm::alloc Kind, size_t Alignment = 0>
class usm_allocator {
  static_assert(Kind == usm::alloc::host || Kind == usm::alloc::shared,
                "an allocator's memory must be usm::alloc::host or usm::alloc::shared");

 public:
  using value_type = T;
  using propagate_on_container_copy_assignment = std::true_type;
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;

  template <class U>
  struct rebind {
    using other = usm_allocator<U, Kind, Alignment>;
  };

  usm_allocator(const context& in, const device& on, const property_list& = {})
      : context_(in), device_(on) {
    if (Kind == usm::alloc::shared && !detail::contains(in.get_devices(), on)) {
      detail::raise(errc::invalid, "the allocator's device is not in its context");
    }
  }
  usm_allocator(const queue& of, const property_list& = {})
      : context_(of.get_context()), device_(of.get_device()) {}
  template <class U>
  usm_allocator(const usm_allocator<U, Kind, Alignment>& other) noexcept
      : context_(other.context_), device_(other.device_) {}

  // A container goes on using an allocator that it has moved from, so moves are copies.
  usm_allocator(const usm_allocator&) = default;
  usm_allocator& operator=(const usm_allocator&) = default;

  T* allocate(size_t count) {
    T* const memory = sycl::aligned_alloc<T>(Alignment, count, device_, context_, Kind);
    if (memory == nullptr && count != 0) {
      detail::raise(errc::memory_allocation, "there is no room for a usm_allocator's elements");
    }
    return memory;
  }
  void deallocate(T* memory, size_t) { sycl::free(memory, context_); }

  template <class U, usm::alloc OtherKind, size_t OtherAlignment>
  bool operator==(const usm_allocator<U, OtherKind, OtherAlignment>& other) const {
    return Kind == OtherKind && Alignment == OtherAlignment && context_ == other.context_ &&
           device_ == other.device_;
  }
  template <class U, usm::alloc OtherKind, size_t OtherAlignment>
  bool operator!=(const usm_allocator<U, OtherKind, OtherAlignment>& other) const {
    return !(*this == other);
  }

 private:
  template <class, usm::alloc, size_t>
  friend class usm_allocator;

  context context_;
  device device_;
};

}  // namespace sycl
