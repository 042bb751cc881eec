#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "api/opencl/boundary.hpp"

namespace weft::opencl {

/// Where a clGet*Info call wants its answer. Callers name the type that the specification gives.
class Answer {
 public:
  Answer(std::size_t capacity, void* value, std::size_t* size)
      : capacity_(capacity), value_(value), size_(size) {}

  template <class T>
  void value(std::type_identity_t<T> value) const {
    bytes(&value, sizeof value);
  }

  template <class List>
  void list(const List& list) const {
    bytes(std::data(list), std::size(list) * sizeof(*std::data(list)));
  }

  void text(std::string_view text) const { bytes(std::string(text).c_str(), text.size() + 1); }

  void nothing() const { bytes(nullptr, 0); }

  /// For an answer that the caller writes itself. Null if only its size was asked for.
  [[nodiscard]] void* room_for(std::size_t size) const {
    require(value_ == nullptr || capacity_ >= size, CL_INVALID_VALUE,
            "the answer takes {} bytes and param_value_size is {}", size, capacity_);
    if (size_ != nullptr) {
      *size_ = size;
    }
    return value_;
  }

 private:
  void bytes(const void* data, std::size_t size) const {
    if (void* const room = room_for(size); room != nullptr && size != 0) {
      std::memcpy(room, data, size);
    }
  }

  std::size_t capacity_;
  void* value_;
  std::size_t* size_;
};

/// Writes as much of `list` as there is room for, and its full length.
template <class Handle>
void answer_list(std::span<const Handle> list, cl_uint room, Handle* entries, cl_uint* count) {
  if (entries != nullptr) {
    std::copy_n(list.begin(), std::min<std::size_t>(room, list.size()), entries);
  }
  if (count != nullptr) {
    *count = list.size();
  }
}

[[noreturn]] inline void refuse_query(cl_uint name) {
  refuse(CL_INVALID_VALUE, "{:#x} is not one of this call's queries", name);
}

}  // namespace weft::opencl
