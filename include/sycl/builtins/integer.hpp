// The integer functions. Those that floating-point numbers share are in common.hpp.
#pragma once

#include <limits>
#include <sycl/builtins/arguments.hpp>
#include <sycl/builtins/scalar_math.hpp>
#include <type_traits>

namespace sycl {
namespace detail::scalar {

template <class T>
inline constexpr int width = 8 * sizeof(T);

/// The bits of `x`, in a type whose arithmetic wraps round.
template <class T>
__WEFT_THIN auto bits_of(T x) {
  using Bits = std::make_unsigned_t<T>;
  return static_cast<std::common_type_t<Bits, unsigned>>(static_cast<Bits>(x));
}

template <class T>
__WEFT_THIN T limit(bool upper) {
  return upper ? std::numeric_limits<T>::max() : std::numeric_limits<T>::min();
}

template <class T>
__WEFT_THIN bool is_negative(T x) {
  return std::is_signed_v<T> && scalar::signbit(x);
}

template <class T>
__WEFT_THIN T abs_diff(T x, T y) {
  return static_cast<T>(x < y ? bits_of(y) - bits_of(x) : bits_of(x) - bits_of(y));
}

template <class T>
__WEFT_THIN T add_sat(T x, T y) {
  const auto sum = static_cast<T>(bits_of(x) + bits_of(y));
  return (sum < x) == is_negative(y) ? sum : limit<T>(!is_negative(y));
}

template <class T>
__WEFT_THIN T sub_sat(T x, T y) {
  const auto difference = static_cast<T>(bits_of(x) - bits_of(y));
  return (difference > x) == is_negative(y) ? difference : limit<T>(is_negative(y));
}

template <class T>
__WEFT_THIN T hadd(T x, T y) {
  return static_cast<T>((x & y) + ((x ^ y) >> 1));
}

template <class T>
__WEFT_THIN T rhadd(T x, T y) {
  return static_cast<T>((x | y) - ((x ^ y) >> 1));
}

template <class T>
__WEFT_THIN T clz(T x) {
  if (x == 0) return width<T>;
  return sizeof(T) == 8 ? __builtin_clzll(bits_of(x)) : __builtin_clz(bits_of(x)) - (32 - width<T>);
}

template <class T>
__WEFT_THIN T ctz(T x) {
  if (x == 0) return width<T>;
  return sizeof(T) == 8 ? __builtin_ctzll(bits_of(x)) : __builtin_ctz(bits_of(x));
}

template <class T>
__WEFT_THIN T popcount(T x) {
  return sizeof(T) == 8 ? __builtin_popcountll(bits_of(x)) : __builtin_popcount(bits_of(x));
}

template <class T>
__WEFT_THIN T rotate(T x, T count) {
  const unsigned left = bits_of(count) % width<T>;
  return static_cast<T>(bits_of(x) << left | bits_of(x) >> (-left % width<T>));
}

template <class T>
__WEFT_THIN T mul_hi(T x, T y) {
  using Long = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
  if constexpr (sizeof(T) == 8) {
    return high_product(Long{x}, Long{y});
  } else {
    return static_cast<T>(Long{x} * Long{y} >> width<T>);
  }
}

template <class T>
__WEFT_THIN T mad_hi(T a, T b, T c) {
  return static_cast<T>(bits_of(scalar::mul_hi(a, b)) + bits_of(c));
}

/// Adds in two words. The sum fits if the high one only extends the low one's sign.
template <class T>
__WEFT_THIN T mad_sat(T a, T b, T c) {
  const auto low = static_cast<T>(bits_of(a) * bits_of(b) + bits_of(c));
  const bool carry = bits_of(low) < bits_of(c);
  const auto high = static_cast<T>(scalar::mul_hi(a, b) + carry - is_negative(c));
  return high == static_cast<T>(-is_negative(low)) ? low : limit<T>(!is_negative(high));
}

// Operands beyond 24 bits may give any result, so nothing is masked and an index keeps its stride.
template <class T>
__WEFT_THIN T mad24(T x, T y, T z) {
  return static_cast<T>(bits_of(x) * bits_of(y) + bits_of(z));
}

template <class T>
__WEFT_THIN T mul24(T x, T y) {
  return scalar::mad24(x, y, T{0});
}

template <class T>
using Doubled = std::conditional_t<std::is_signed_v<T>, SignedOfSize<2 * sizeof(T)>,
                                   UnsignedOfSize<2 * sizeof(T)>>;

template <class T>
__WEFT_THIN Doubled<T> upsample(T high, std::make_unsigned_t<T> low) {
  return static_cast<Doubled<T>>(bits_of(Doubled<T>{high}) << width<T> | low);
}

}  // namespace detail::scalar

__WEFT_BUILTIN(clz, Integers, 1)
__WEFT_BUILTIN(ctz, Integers, 1)
__WEFT_BUILTIN(popcount, Integers, 1)
__WEFT_BUILTIN(abs_diff, Integers, 2)
__WEFT_BUILTIN(add_sat, Integers, 2)
__WEFT_BUILTIN(hadd, Integers, 2)
__WEFT_BUILTIN(mul_hi, Integers, 2)
__WEFT_BUILTIN(rhadd, Integers, 2)
__WEFT_BUILTIN(rotate, Integers, 2)
__WEFT_BUILTIN(sub_sat, Integers, 2)
__WEFT_BUILTIN(mad_hi, Integers, 3)
__WEFT_BUILTIN(mad_sat, Integers, 3)
__WEFT_BUILTIN(mul24, Words, 2)
__WEFT_BUILTIN(mad24, Words, 3)

template <class High, class Low, class Value = detail::Common<detail::rule::Integers, High>,
          class T = detail::ElementOf<Value>,
          class Unsigned = detail::WithElement<Value, std::make_unsigned_t<T>>,
          detail::When<sizeof(T) <= 4 && std::is_same_v<detail::ValueOf<Low>, Unsigned>> = 0>
__WEFT_THIN auto upsample(High hi, Low lo) {
  using Result = detail::WithElement<Value, detail::scalar::Doubled<T>>;
  __WEFT_RETURN_EACH(Result, detail::scalar::upsample(detail::lane<Value>(hi, at),
                                                      detail::lane<Unsigned>(lo, at)));
}

}  // namespace sycl
