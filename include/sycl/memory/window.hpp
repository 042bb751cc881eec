// What an accessor is made of: the binding to its memory, and the shape of what it sees there.
#pragma once

#include <iterator>
#include <sycl/detail/intrinsics.hpp>
#include <sycl/parallelism/id.hpp>
#include <sycl/runtime/exception.hpp>

namespace sycl::detail {

/// The word that a launch overwrites, as abi::Accessor explains. Only the host counts references.
class Binding {
 public:
  Binding() = default;
  explicit Binding(abi::Accessor* adopted) : word_(adopted) {}

#ifdef __SYCL_DEVICE_ONLY__
  __WEFT_THIN void* address() const { return word_; }
  __WEFT_THIN void* local_address() const {
    return static_cast<unsigned char*>(__weft_local_memory) + reinterpret_cast<size_t>(word_);
  }
#else
  Binding(const Binding& other) noexcept : word_(other.word_) {
    if (word_ != nullptr) abi::weft_sycl_copy_accessor(&word_);
  }
  Binding& operator=(Binding other) noexcept {
    std::swap(word_, other.word_);
    return *this;
  }
  ~Binding() {
    if (word_ != nullptr) abi::weft_sycl_release(word_->object);
  }

  void* address() const { return word_ != nullptr ? word_->address : nullptr; }
  void* local_address() const { return nullptr; }
#endif

  abi::Object* object() const { return word_ != nullptr ? word_->object : nullptr; }
  __WEFT_THIN bool operator==(const Binding& other) const { return word_ == other.word_; }

 private:
  abi::Accessor* word_ = nullptr;
};

/// Too many stay too many, so that the library refuses them.
template <int Dimensions>
size_t bytes_of(const range<Dimensions>& elements, size_t bytes) {
  for (int dimension = 0; dimension < Dimensions; ++dimension) {
    if (__builtin_mul_overflow(bytes, elements[dimension], &bytes)) bytes = SIZE_MAX;
  }
  return bytes;
}

/// Whether `part` is one run of the elements of `whole`, wherever it starts.
template <int Dimensions>
__WEFT_THIN bool is_contiguous(const range<Dimensions>& part, const range<Dimensions>& whole) {
  int first = 0;
  while (first + 1 < Dimensions && part[first] == 1) ++first;
  for (int dimension = first + 1; dimension < Dimensions; ++dimension) {
    if (part[dimension] != whole[dimension]) return part.size() == 0;
  }
  return true;
}

template <int Dimensions>
void require_inside(const range<Dimensions>& whole, const range<Dimensions>& part,
                    const id<Dimensions>& offset) {
  for (int dimension = 0; dimension < Dimensions; ++dimension) {
    if (part[dimension] > whole[dimension] ||
        offset[dimension] > whole[dimension] - part[dimension]) {
      check(abi::weft_sycl_refuse_range(dimension, offset[dimension], part[dimension],
                                        whole[dimension]));
    }
  }
}

/// Walks the elements of a part of a buffer, over the gaps between its rows.
template <class Value, int Dimensions>
class WindowIterator {
 public:
  using value_type = std::remove_const_t<Value>;
  using reference = Value&;
  using pointer = Value*;
  using difference_type = std::ptrdiff_t;
  using iterator_category = std::random_access_iterator_tag;

  WindowIterator() = default;
  WindowIterator(Value* origin, const range<Dimensions>& part, const range<Dimensions>& whole)
      : origin_(origin),
        row_(is_contiguous(part, whole) ? 0 : part[Dimensions - 1]),
        row_pitch_(whole[Dimensions - 1]),
        rows_(part[rows_dimension]),
        slice_pitch_(row_pitch_ * whole[rows_dimension]) {}
  template <class Other, class = std::enable_if_t<std::is_same_v<const Other, Value>>>
  WindowIterator(const WindowIterator<Other, Dimensions>& other)
      : origin_(other.origin_),
        at_(other.at_),
        row_(other.row_),
        row_pitch_(other.row_pitch_),
        rows_(other.rows_),
        slice_pitch_(other.slice_pitch_) {}

  reference operator[](difference_type distance) const {
    const auto at = static_cast<size_t>(at_ + distance);
    if (Dimensions == 1 || row_ == 0) return origin_[at];
    const size_t row = at / row_;
    return origin_[row / rows_ * slice_pitch_ + row % rows_ * row_pitch_ + at % row_];
  }
  reference operator*() const { return (*this)[0]; }
  pointer operator->() const { return __builtin_addressof(**this); }

  WindowIterator& operator+=(difference_type distance) {
    at_ += distance;
    return *this;
  }
  WindowIterator& operator-=(difference_type distance) { return *this += -distance; }
  WindowIterator& operator++() { return *this += 1; }
  WindowIterator& operator--() { return *this -= 1; }
  WindowIterator operator++(int) { return ++*this - 1; }
  WindowIterator operator--(int) { return --*this + 1; }

  using It = WindowIterator;
  friend It operator+(It it, difference_type distance) { return it += distance; }
  friend It operator+(difference_type distance, It it) { return it += distance; }
  friend It operator-(It it, difference_type distance) { return it -= distance; }
  friend difference_type operator-(const It& left, const It& right) { return left.at_ - right.at_; }
  friend bool operator==(const It& left, const It& right) { return left.at_ == right.at_; }
  friend bool operator!=(const It& left, const It& right) { return left.at_ != right.at_; }
  friend bool operator<(const It& left, const It& right) { return left.at_ < right.at_; }
  friend bool operator>(const It& left, const It& right) { return left.at_ > right.at_; }
  friend bool operator<=(const It& left, const It& right) { return left.at_ <= right.at_; }
  friend bool operator>=(const It& left, const It& right) { return left.at_ >= right.at_; }

 private:
  template <class, int>
  friend class WindowIterator;

  static constexpr int rows_dimension = Dimensions > 1 ? Dimensions - 2 : 0;

  Value* origin_ = nullptr;
  difference_type at_ = 0;
  size_t row_ = 0;  ///< 0 if there are no gaps.
  size_t row_pitch_ = 0;
  size_t rows_ = 0;
  size_t slice_pitch_ = 0;
};

/// Part of a buffer.
template <int Dimensions>
struct BufferWindow {
  template <class Value>
  using Iterator = WindowIterator<Value, Dimensions>;

  __WEFT_THIN void* address() const { return binding.address(); }
  __WEFT_THIN const range<Dimensions>& extent() const { return whole; }
  __WEFT_THIN size_t start() const { return linear_index(offset, whole); }

  abi::Region region(size_t element_bytes) const {
    abi::Region region{binding.object(), start() * element_bytes, 0, 0, {1, 1, 1}};
    for (int axis = 0; axis < Dimensions; ++axis) region.extent[axis] = part[Dimensions - 1 - axis];
    region.extent[0] *= element_bytes;
    region.row_pitch = whole[Dimensions - 1] * element_bytes;
    region.slice_pitch = region.row_pitch * whole[Dimensions > 1 ? Dimensions - 2 : 0];
    return region;
  }

  Binding binding;
  range<Dimensions> part;
  range<Dimensions> whole;
  id<Dimensions> offset;
};

/// Part of a work-group's local memory.
template <int Dimensions>
struct LocalWindow {
  template <class Value>
  using Iterator = Value*;

  __WEFT_THIN void* address() const { return binding.local_address(); }
  __WEFT_THIN const range<Dimensions>& extent() const { return part; }
  __WEFT_THIN size_t start() const { return 0; }

  Binding binding;
  range<Dimensions> part;
};

}  // namespace sycl::detail
