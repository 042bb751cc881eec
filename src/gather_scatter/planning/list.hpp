#pragma once

#include <span>
#include <type_traits>

#include "core/allocation.hpp"

namespace weft::gs {

/// A list with a fixed limit, whose room takes memory only as it fills. Page faults are much of a
/// large plan's time, and a std::vector would touch its pages twice and never ask for huge ones.
template <class T>
  requires std::is_trivially_copyable_v<T>
class List {
 public:
  List() = default;
  explicit List(std::size_t limit) : memory_(allocate(limit * sizeof(T))) {}

  /// The elements are yet to be written.
  static List of_size(std::size_t size) {
    List list(size);
    list.size_ = size;
    return list;
  }

  [[nodiscard]] T* data() const { return reinterpret_cast<T*>(memory_.get()); }
  [[nodiscard]] T* begin() const { return data(); }
  [[nodiscard]] T* end() const { return data() + size_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  T& operator[](std::size_t index) const { return data()[index]; }

  void push_back(const T& element) { data()[size_++] = element; }
  void end_at(const T* end) { size_ = end - data(); }

 private:
  /// Aligned blocks would leave holes in the heap that no later plan could reuse.
  static core::Allocation allocate(std::size_t bytes) {
    return bytes >= 2 * core::huge_page_bytes
               ? core::allocate_on_host(bytes)
               : core::Allocation(new std::byte[bytes], std::default_delete<std::byte[]>());
  }

  core::Allocation memory_;
  std::size_t size_ = 0;
};

}  // namespace weft::gs
