// Conversions between scalars, in each rounding mode.
#pragma once

#include <limits>
#include <sycl/types/scalars.hpp>
#include <sycl/types/traits.hpp>
#include <type_traits>

namespace sycl {

enum class rounding_mode { automatic, rte, rtz, rtp, rtn };

namespace detail {

template <rounding_mode Mode, class Real>
__WEFT_THIN Real round_to_whole(Real x) {
  constexpr bool is_float = std::is_same_v<Real, float>;
  if constexpr (Mode == rounding_mode::rte) {
    return is_float ? __builtin_rintf(x) : __builtin_rint(x);
  } else if constexpr (Mode == rounding_mode::rtp) {
    return is_float ? __builtin_ceilf(x) : __builtin_ceil(x);
  } else if constexpr (Mode == rounding_mode::rtn) {
    return is_float ? __builtin_floorf(x) : __builtin_floor(x);
  } else {
    return is_float ? __builtin_truncf(x) : __builtin_trunc(x);
  }
}

/// The sign of `rounded - exact`.
template <class Real, class Exact>
__WEFT_THIN int rounding_error(Real rounded, Exact exact) {
  if constexpr (std::is_integral_v<Exact>) {
    using Limits = std::numeric_limits<Exact>;
    if (rounded >= 2 * static_cast<Real>(Limits::max() / 2 + 1)) return 1;
    if (rounded < static_cast<Real>(Limits::min())) return -1;
    const auto back = static_cast<Exact>(rounded);
    return (back > exact) - (back < exact);
  } else {
    return (rounded > exact) - (rounded < exact);
  }
}

/// The next value away from zero if `step` is 1, or towards it if -1.
template <class Real>
__WEFT_THIN Real step_magnitude(Real x, int step) {
  using Bits = UnsignedOfSize<sizeof(Real)>;
  return sycl::bit_cast<Real>(static_cast<Bits>(sycl::bit_cast<Bits>(x) + step));
}

template <class To, rounding_mode Mode, class From>
__WEFT_THIN To convert(From from) {
  if constexpr (std::is_enum_v<From>) {
    return convert<To, Mode>(static_cast<std::underlying_type_t<From>>(from));
  } else if constexpr (std::is_enum_v<To>) {
    return static_cast<To>(convert<std::underlying_type_t<To>, Mode>(from));
  } else if constexpr (!is_real<To> && is_real<From> && Mode != rounding_mode::automatic) {
    return static_cast<To>(round_to_whole<Mode, Widened<From>>(from));
  } else if constexpr (!is_real<To> || Mode == rounding_mode::automatic ||
                       Mode == rounding_mode::rte) {
    return static_cast<To>(from);
  } else {
    // The nearest value is either the answer or next to it.
    const auto nearest = static_cast<To>(from);
    const Widened<From> exact = from;
    const int outwards = exact > 0 ? 1 : -1;
    const int error = rounding_error<Widened<To>>(nearest, +exact);
    const int wrong = Mode == rounding_mode::rtz ? outwards : Mode == rounding_mode::rtp ? -1 : 1;
    return error == wrong ? step_magnitude(nearest, -error * outwards) : nearest;
  }
}

}  // namespace detail
}  // namespace sycl
