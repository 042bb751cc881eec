// What all accessors have in common: subscripts, sizes and iterators.
#pragma once

#include <sycl/library/legacy_atomic.hpp>
#include <sycl/memory/multi_ptr.hpp>
#include <sycl/memory/window.hpp>
#include <sycl/runtime/properties.hpp>

namespace sycl::detail {

/// How an accessor hands out an element.
template <class Value, access_mode Mode, access::address_space Space>
struct Element {
  using Type = Value&;
  static __WEFT_THIN Type at(Value* address) { return *address; }
};

template <class Value, access::address_space Space>
struct Element<Value, access_mode::atomic, Space> {
  using Type = atomic<Value, Space>;
  static __WEFT_THIN Type at(Value* address) {
    return Type(multi_ptr<Value, Space, access::decorated::legacy>(address));
  }
};

/// What `accessor[i]` gives when there are `Dimensions` subscripts still to come.
template <class Value, class Element, int Dimensions>
struct Subscripted {
  __WEFT_THIN decltype(auto) operator[](size_t index) const {
    if constexpr (Dimensions == 1) {
      return Element::at(start + index);
    } else {
      return Subscripted<Value, Element, 1>{start + index * row, 0};
    }
  }

  Value* start;
  size_t row;
};

template <class Value, class Window>
class Windowed {
 protected:
  __WEFT_THIN Value* start() const { return static_cast<Value*>(window_.address()); }
  __WEFT_THIN Value* origin() const { return start() + window_.start(); }

  Window window_;
};

template <class Self, class Value, class Element, class Window, int Dimensions>
class Subscripts : public Windowed<Value, Window> {
  template <class Index>
  using IfNumber =
      std::enable_if_t<std::is_convertible_v<const Index&, size_t> &&
                       (Dimensions > 1 || !std::is_convertible_v<const Index&, id<1>>)>;

 public:
  __WEFT_THIN range<Dimensions> get_range() const { return this->window_.part; }

  __WEFT_THIN typename Element::Type operator[](id<Dimensions> index) const {
    return Element::at(this->origin() + linear_index(index, this->window_.extent()));
  }
  template <class Index, class = IfNumber<Index>>
  __WEFT_THIN decltype(auto) operator[](const Index& index) const {
    const auto at = static_cast<size_t>(index);
    if constexpr (Dimensions == 1) {
      return Element::at(this->origin() + at);
    } else {
      const range<Dimensions>& whole = this->window_.extent();
      const size_t row = whole[Dimensions - 1];
      const size_t pitch = Dimensions == 3 ? whole[1] * row : row;
      return Subscripted<Value, Element, Dimensions - 1>{this->origin() + at * pitch, row};
    }
  }
};

template <class Self, class Value, class Element, class Window>
class Subscripts<Self, Value, Element, Window, 0> : public Windowed<Value, Window> {
  template <class T>
  using IfWritable =
      std::enable_if_t<std::is_same_v<typename Element::Type, std::remove_const_t<T>&>>;

 public:
  __WEFT_THIN operator typename Element::Type() const { return Element::at(this->start()); }

  template <class T = Value, class = IfWritable<T>>
  __WEFT_THIN const Self& operator=(const Value& value) const {
    *this->start() = value;
    return static_cast<const Self&>(*this);
  }
  template <class T = Value, class = IfWritable<T>>
  __WEFT_THIN const Self& operator=(Value&& value) const {
    *this->start() = std::move(value);
    return static_cast<const Self&>(*this);
  }
};

template <class Self, class Value, class Element, class Window, int Dimensions>
class Elements : public Subscripts<Self, Value, Element, Window, Dimensions>,
                 public WithProperties<Self> {
 public:
  using value_type = Value;
  using reference = Value&;
  using const_reference = const Value&;
  using iterator = typename Window::template Iterator<Value>;
  using const_iterator = typename Window::template Iterator<const Value>;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;
  using difference_type = std::ptrdiff_t;
  using size_type = size_t;

  using Subscripts<Self, Value, Element, Window, Dimensions>::operator=;

  void swap(Self& other) { std::swap(this->window_, other.window_); }

  __WEFT_THIN size_t size() const noexcept { return this->window_.part.size(); }
  __WEFT_THIN size_t byte_size() const noexcept { return size() * sizeof(Value); }
  __WEFT_THIN size_t max_size() const noexcept { return PTRDIFF_MAX / sizeof(Value); }
  __WEFT_THIN bool empty() const noexcept { return size() == 0; }
  __WEFT_THIN size_t get_size() const noexcept { return byte_size(); }
  __WEFT_THIN size_t get_count() const noexcept { return size(); }

  iterator begin() const noexcept {
    if constexpr (std::is_pointer_v<iterator>) {
      return this->origin();
    } else {
      return {this->origin(), this->window_.part, this->window_.extent()};
    }
  }
  iterator end() const noexcept { return begin() + static_cast<difference_type>(size()); }
  const_iterator cbegin() const noexcept { return begin(); }
  const_iterator cend() const noexcept { return end(); }
  reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }
  reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }
  const_reverse_iterator crbegin() const noexcept { return rbegin(); }
  const_reverse_iterator crend() const noexcept { return rend(); }

  friend bool operator==(const Self& left, const Self& right) {
    return left.window().binding == right.window().binding;
  }
  friend bool operator!=(const Self& left, const Self& right) { return !(left == right); }

 protected:
  friend Inside;

  __WEFT_THIN const Window& window() const { return this->window_; }
  abi::Object* object() const { return this->window_.binding.object(); }
};

}  // namespace sycl::detail
