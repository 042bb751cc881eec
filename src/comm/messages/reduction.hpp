#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <weft/comm/types.hpp>

/// Arithmetic on values whose type is known only at run time. Integers wrap around.
namespace weft::comm {

inline std::size_t size_of(Scalar scalar) {
  return scalar == Scalar::int32 || scalar == Scalar::uint32 || scalar == Scalar::float32 ? 4 : 8;
}

std::string_view name_of(Scalar scalar);
std::string_view name_of(Reduction reduction);

/// Refuses what the functions below cannot do.
void require_valid(Scalar scalar, Reduction reduction);

/// `into` may be either operand.
void combine(Scalar scalar, Reduction reduction, const std::byte* left, const std::byte* right,
             std::byte* into, std::size_t bytes);

/// A change to one element, which other threads and processes may be changing too.
struct AtomicUpdate {
  using Value = std::array<std::byte, 8>;

  Scalar scalar{};
  Reduction reduction{};
  bool is_conditional = false;
  /// The operand and, right after it, the value that a conditional update expects.
  std::array<std::byte, 16> operands{};

  /// Returns what was there.
  Value apply_to(std::byte* element) const;
};

}  // namespace weft::comm
