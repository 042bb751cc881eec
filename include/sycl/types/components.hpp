// The members that a vector and a swizzle have in common, in terms of their `[]` and `swizzle`.
#pragma once

#include <sycl/memory/multi_ptr.hpp>
#include <sycl/types/operators.hpp>
#include <sycl/types/rounding.hpp>
#include <utility>

namespace sycl::detail {

constexpr bool is_vector_size(size_t size) {
  return (size >= 1 && size <= 4) || size == 8 || size == 16;
}

/// Three elements take the room of four.
constexpr int padded(int size) { return size == 3 ? 4 : size; }

namespace elementwise {

template <class Derived, class T, int N>
class Components : public Elements<Derived, vec<T, N>> {
 public:
  using element_type = T;
  using value_type = T;

  static constexpr size_t size() noexcept { return N; }
  static constexpr size_t byte_size() noexcept { return sizeof(T) * padded(N); }
  static constexpr size_t get_count() noexcept { return size(); }
  static constexpr size_t get_size() noexcept { return byte_size(); }

  template <typename ConvertT, rounding_mode RoundingMode = rounding_mode::automatic>
  __WEFT_THIN vec<ConvertT, N> convert() const {
    vec<ConvertT, N> result{};
    for (int at = 0; at < N; ++at) result[at] = detail::convert<ConvertT, RoundingMode>(self()[at]);
    return result;
  }

  template <typename AsT>
  __WEFT_THIN AsT as() const {
    return sycl::bit_cast<AsT, vec<T, N>>(self());
  }

  __WEFT_THIN void store(size_t offset, T* ptr) const {
    for (int at = 0; at < N; ++at) ptr[offset * N + at] = self()[at];
  }
  template <access::address_space Space, access::decorated IsDecorated>
  __WEFT_THIN void store(size_t offset, multi_ptr<T, Space, IsDecorated> ptr) const {
    store(offset, ptr.get());
  }

#define __WEFT_ELEMENT(name, index, available)                                   \
  __WEFT_THIN constexpr auto& name() { return named<index, available>(self()); } \
  __WEFT_THIN constexpr auto& name() const { return named<index, available>(self()); }
#define __WEFT_NUMBERED(digit) __WEFT_ELEMENT(s##digit, 0x##digit, true)
  __WEFT_ELEMENT(x, 0, N <= 4)
  __WEFT_ELEMENT(y, 1, N <= 4)
  __WEFT_ELEMENT(z, 2, N <= 4)
  __WEFT_ELEMENT(w, 3, N <= 4)
  __WEFT_ELEMENT(r, 0, N == 4)
  __WEFT_ELEMENT(g, 1, N == 4)
  __WEFT_ELEMENT(b, 2, N == 4)
  __WEFT_ELEMENT(a, 3, N == 4)
  __WEFT_NUMBERED(0)
  __WEFT_NUMBERED(1)
  __WEFT_NUMBERED(2)
  __WEFT_NUMBERED(3)
  __WEFT_NUMBERED(4)
  __WEFT_NUMBERED(5)
  __WEFT_NUMBERED(6)
  __WEFT_NUMBERED(7)
  __WEFT_NUMBERED(8)
  __WEFT_NUMBERED(9)
  __WEFT_NUMBERED(A)
  __WEFT_NUMBERED(B)
  __WEFT_NUMBERED(C)
  __WEFT_NUMBERED(D)
  __WEFT_NUMBERED(E)
  __WEFT_NUMBERED(F)
#undef __WEFT_NUMBERED
#undef __WEFT_ELEMENT

#define __WEFT_HALF(name, first, stride)                                               \
  __WEFT_THIN constexpr auto name() { return half_of<first, stride>(self(), Half()); } \
  __WEFT_THIN constexpr auto name() const { return half_of<first, stride>(self(), Half()); }
  __WEFT_HALF(lo, 0, 1)
  __WEFT_HALF(hi, padded(N) / 2, 1)
  __WEFT_HALF(even, 0, 2)
  __WEFT_HALF(odd, 1, 2)
#undef __WEFT_HALF

#ifdef SYCL_SIMPLE_SWIZZLES
  // Every word of two to four of the letters p, q, r and s.
#define __WEFT_WORD(word, ...)                                                         \
  __WEFT_THIN constexpr auto word() { return self().template swizzle<__VA_ARGS__>(); } \
  __WEFT_THIN constexpr auto word() const { return self().template swizzle<__VA_ARGS__>(); }
#define __WEFT_FROM_THREE(p, q, r, s, word, ...) \
  __WEFT_WORD(word, __VA_ARGS__)                 \
  __WEFT_WORD(word##p, __VA_ARGS__, 0)           \
  __WEFT_WORD(word##q, __VA_ARGS__, 1)           \
  __WEFT_WORD(word##r, __VA_ARGS__, 2)           \
  __WEFT_WORD(word##s, __VA_ARGS__, 3)
#define __WEFT_FROM_TWO(p, q, r, s, word, ...)           \
  __WEFT_WORD(word, __VA_ARGS__)                         \
  __WEFT_FROM_THREE(p, q, r, s, word##p, __VA_ARGS__, 0) \
  __WEFT_FROM_THREE(p, q, r, s, word##q, __VA_ARGS__, 1) \
  __WEFT_FROM_THREE(p, q, r, s, word##r, __VA_ARGS__, 2) \
  __WEFT_FROM_THREE(p, q, r, s, word##s, __VA_ARGS__, 3)
#define __WEFT_FROM_ONE(p, q, r, s, word, index) \
  __WEFT_FROM_TWO(p, q, r, s, word##p, index, 0) \
  __WEFT_FROM_TWO(p, q, r, s, word##q, index, 1) \
  __WEFT_FROM_TWO(p, q, r, s, word##r, index, 2) \
  __WEFT_FROM_TWO(p, q, r, s, word##s, index, 3)
#define __WEFT_WORDS(p, q, r, s)    \
  __WEFT_FROM_ONE(p, q, r, s, p, 0) \
  __WEFT_FROM_ONE(p, q, r, s, q, 1) \
  __WEFT_FROM_ONE(p, q, r, s, r, 2) \
  __WEFT_FROM_ONE(p, q, r, s, s, 3)
  __WEFT_WORDS(x, y, z, w)
  __WEFT_WORDS(r, g, b, a)
#undef __WEFT_WORDS
#undef __WEFT_FROM_ONE
#undef __WEFT_FROM_TWO
#undef __WEFT_FROM_THREE
#undef __WEFT_WORD
#endif

 protected:
  template <int... Indices>
  static constexpr bool can_swizzle =
      is_vector_size(sizeof...(Indices)) && ((Indices >= 0 && Indices < N) && ...);

 private:
  using Half = std::make_integer_sequence<int, padded(N) / 2>;

  __WEFT_THIN constexpr Derived& self() { return static_cast<Derived&>(*this); }
  __WEFT_THIN constexpr const Derived& self() const { return static_cast<const Derived&>(*this); }

  template <int Index, bool Available, class Self>
  static __WEFT_THIN constexpr auto& named(Self& self) {
    static_assert(Available && Index < N, "a vector of this size has no element of that name");
    return self[Index];
  }

  template <int First, int Stride, class Self, int... Steps>
  static __WEFT_THIN constexpr auto half_of(Self& self, std::integer_sequence<int, Steps...>) {
    static_assert(N > 1, "a vector of one element has no halves");
    return self.template view<(First + Stride * Steps)...>();
  }
};

}  // namespace elementwise
}  // namespace sycl::detail
