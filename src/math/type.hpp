#pragma once

#include <complex>
#include <cstdint>
#include <type_traits>

#include "math/short_floats.hpp"

/// The types of elements, for matrices whose type is known only at run time.
namespace weft::math {

/// A complex type is named for the bits of each part.
enum class Type : std::uint8_t { i8, i32, f16, bf16, f32, f64, c32, c64 };

/// Calls `visit` with a zero of that type.
template <class Visit>
constexpr auto with_type(Type type, const Visit& visit) {
  switch (type) {
    case Type::i8:
      return visit(std::int8_t{});
    case Type::i32:
      return visit(std::int32_t{});
    case Type::f16:
      return visit(Half{});
    case Type::bf16:
      return visit(Bfloat{});
    case Type::f32:
      return visit(float{});
    case Type::f64:
      return visit(double{});
    case Type::c32:
      return visit(std::complex<float>{});
    default:
      return visit(std::complex<double>{});
  }
}

template <class T>
inline constexpr Type type_of = [] {
  auto type = Type::i8;
  while (!with_type(type, [](auto other) { return std::is_same_v<decltype(other), T>; })) {
    type = static_cast<Type>(static_cast<int>(type) + 1);
  }
  return type;
}();

inline std::int64_t size_of(Type type) {
  return with_type(type, [](auto value) -> std::int64_t { return sizeof value; });
}

inline bool is_complex(Type type) { return type == Type::c32 || type == Type::c64; }

}  // namespace weft::math
