// C++20's span, for C++17.
#pragma once

#include <array>
#include <cstddef>
#include <iterator>
#include <sycl/detail/config.hpp>
#include <type_traits>
#include <utility>

namespace sycl {

inline constexpr size_t dynamic_extent = ~size_t{0};

template <class ElementType, size_t Extent = dynamic_extent>
class span;

namespace detail {

template <size_t Extent>
struct SpanSize {
  constexpr explicit SpanSize(size_t) {}
  constexpr size_t size() const noexcept { return Extent; }
};

template <>
struct SpanSize<dynamic_extent> {
  constexpr explicit SpanSize(size_t count) : count_(count) {}
  constexpr size_t size() const noexcept { return count_; }

 private:
  size_t count_;
};

/// The size that a range's type fixes.
template <class Range>
inline constexpr size_t extent_of = dynamic_extent;
template <class T, size_t N>
inline constexpr size_t extent_of<T[N]> = N;
template <class T, size_t N>
inline constexpr size_t extent_of<std::array<T, N>> = N;
template <class T, size_t N>
inline constexpr size_t extent_of<span<T, N>> = N;

template <class Range>
inline constexpr size_t range_extent = extent_of<std::remove_cv_t<std::remove_reference_t<Range>>>;

template <class Range, class = decltype(std::size(std::declval<Range&>()))>
using RangeElement = std::remove_pointer_t<decltype(std::data(std::declval<Range&>()))>;

template <class Iterator>
using IteratorElement =
    std::enable_if_t<std::is_base_of_v<std::random_access_iterator_tag,
                                       typename std::iterator_traits<Iterator>::iterator_category>,
                     std::remove_reference_t<decltype(*std::declval<Iterator&>())>>;

template <class Range>
inline constexpr bool is_span = false;
template <class T, size_t N>
inline constexpr bool is_span<span<T, N>> = true;

/// Reads nothing, since the iterator may be at an end.
template <class Iterator>
constexpr auto* to_address(Iterator iterator) {
  if constexpr (std::is_pointer_v<Iterator>) {
    return iterator;
  } else {
    return iterator.operator->();
  }
}

}  // namespace detail

template <class ElementType, size_t Extent>
class span : public detail::SpanSize<Extent> {
  using Size = detail::SpanSize<Extent>;
  static constexpr bool is_dynamic = Extent == dynamic_extent;

  template <class T>
  static constexpr bool can_view = std::is_convertible_v<T (*)[], ElementType (*)[]>;

  /// A temporary that owns its elements can only be read.
  template <class Range>
  static constexpr bool can_borrow =
      can_view<detail::RangeElement<Range>> &&
      (std::is_lvalue_reference_v<Range> || std::is_const_v<ElementType> ||
       detail::is_span<std::decay_t<Range>>);

  template <class Iterator, class End, bool Dynamic>
  using FromIterator =
      std::enable_if_t<Dynamic == is_dynamic && can_view<detail::IteratorElement<Iterator>> &&
                           (std::is_convertible_v<End, size_t> ||
                            std::is_convertible_v<End, Iterator>),
                       int>;

 public:
  using element_type = ElementType;
  using value_type = std::remove_cv_t<ElementType>;
  using size_type = size_t;
  using difference_type = std::ptrdiff_t;
  using pointer = ElementType*;
  using const_pointer = const ElementType*;
  using reference = ElementType&;
  using const_reference = const ElementType&;
  using iterator = pointer;
  using reverse_iterator = std::reverse_iterator<iterator>;

  static constexpr size_type extent = Extent;

  template <size_t N = Extent, std::enable_if_t<N == 0 || N == dynamic_extent, int> = 0>
  constexpr span() noexcept : Size(0), data_(nullptr) {}

  // A constructor is explicit where only the caller knows that the size is right. `end` is a count
  // or an iterator.
  template <class Iterator, class End, FromIterator<Iterator, End, true> = 0>
  constexpr span(Iterator first, End end)
      : Size(count_from(first, end)), data_(detail::to_address(first)) {}
  template <class Iterator, class End, FromIterator<Iterator, End, false> = 0>
  constexpr explicit span(Iterator first, End) : Size(Extent), data_(detail::to_address(first)) {}

  template <
      class Range, class = detail::RangeElement<Range>,
      std::enable_if_t<can_borrow<Range> && (is_dynamic || detail::range_extent<Range> == Extent),
                       int> = 0>
  constexpr span(Range&& range) : Size(std::size(range)), data_(std::data(range)) {}
  template <class Range, class = detail::RangeElement<Range>,
            std::enable_if_t<can_borrow<Range> && !is_dynamic &&
                                 detail::range_extent<Range> == dynamic_extent,
                             long> = 0>
  constexpr explicit span(Range&& range) : Size(Extent), data_(std::data(range)) {}

  using Size::size;
  constexpr size_type size_bytes() const noexcept { return size() * sizeof(ElementType); }
  [[nodiscard]] constexpr bool empty() const noexcept { return size() == 0; }

  constexpr pointer data() const noexcept { return data_; }
  constexpr reference operator[](size_type index) const { return data_[index]; }
  constexpr reference front() const { return data_[0]; }
  constexpr reference back() const { return data_[size() - 1]; }

  constexpr iterator begin() const noexcept { return data_; }
  constexpr iterator end() const noexcept { return data_ + size(); }
  constexpr reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }
  constexpr reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }

  template <size_t Count>
  constexpr span<ElementType, Count> first() const {
    return subspan<0, Count>();
  }
  template <size_t Count>
  constexpr span<ElementType, Count> last() const {
    static_assert(Count <= Extent, "the span has fewer elements than that");
    return span<ElementType, Count>(end() - Count, Count);
  }
  template <size_t Offset, size_t Count = dynamic_extent>
  constexpr auto subspan() const {
    static_assert(Offset <= Extent && (Count == dynamic_extent || Count <= Extent - Offset),
                  "the span has fewer elements than that");
    constexpr size_t fixed = Count != dynamic_extent || is_dynamic ? Count : Extent - Offset;
    return span<ElementType, fixed>(subspan(Offset, Count));
  }

  constexpr span<ElementType> first(size_type count) const { return {data_, count}; }
  constexpr span<ElementType> last(size_type count) const { return {end() - count, count}; }
  constexpr span<ElementType> subspan(size_type offset, size_type count = dynamic_extent) const {
    return {data_ + offset, count == dynamic_extent ? size() - offset : count};
  }

 private:
  template <class Iterator, class End>
  static constexpr size_t count_from([[maybe_unused]] Iterator first, End end) {
    if constexpr (std::is_convertible_v<End, size_t>) {
      return static_cast<size_t>(end);
    } else {
      return static_cast<size_t>(end - first);
    }
  }

  pointer data_;
};

template <class Iterator, class End>
span(Iterator, End) -> span<detail::IteratorElement<Iterator>>;

template <class Range>
span(Range&&) -> span<detail::RangeElement<Range>, detail::range_extent<Range>>;

namespace detail {

template <class Byte, class T, size_t Extent>
using BytesOf = span<Byte, Extent == dynamic_extent ? dynamic_extent : Extent * sizeof(T)>;

}  // namespace detail

template <class T, size_t Extent>
auto as_bytes(span<T, Extent> items) noexcept {
  return detail::BytesOf<const std::byte, T, Extent>(
      reinterpret_cast<const std::byte*>(items.data()), items.size_bytes());
}

template <class T, size_t Extent, std::enable_if_t<!std::is_const_v<T>, int> = 0>
auto as_writable_bytes(span<T, Extent> items) noexcept {
  return detail::BytesOf<std::byte, T, Extent>(reinterpret_cast<std::byte*>(items.data()),
                                               items.size_bytes());
}

}  // namespace sycl
