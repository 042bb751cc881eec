#pragma once

#include <algorithm>
#include <cstdint>

namespace weft::spmd {

/// How a value changes from one live lane to the next.
struct Shape {
  enum class Kind : std::uint8_t {
    strided,  ///< Lane n holds base + n * stride. Only the base is computed.
    likely,   ///< Expected to be strided in most vectors, which is worth a test at run time.
    varying,
  };

  Kind kind = Kind::varying;
  std::int64_t stride = 0;  ///< In bytes for a pointer.

  static constexpr Shape uniform() { return {Kind::strided, 0}; }
  static constexpr Shape strided(std::int64_t stride) { return {Kind::strided, stride}; }
  static constexpr Shape varying() { return {}; }

  [[nodiscard]] constexpr bool is_uniform() const { return *this == uniform(); }
  [[nodiscard]] constexpr bool is_strided() const { return kind == Kind::strided; }
  [[nodiscard]] constexpr bool is_varying() const { return kind == Kind::varying; }
  [[nodiscard]] constexpr bool is_mostly_uniform() const { return !is_varying() && stride == 0; }

  /// The same stride without the promise.
  [[nodiscard]] constexpr Shape as_guess() const { return {std::max(kind, Kind::likely), stride}; }

  /// Strides wrap around, as the values do.
  [[nodiscard]] constexpr Shape operator*(std::int64_t factor) const {
    return {kind, static_cast<std::int64_t>(static_cast<std::uint64_t>(stride) * factor)};
  }
  [[nodiscard]] constexpr Shape operator+(Shape other) const {
    if (is_varying() || other.is_varying()) return varying();
    return {std::max(kind, other.kind),
            static_cast<std::int64_t>(static_cast<std::uint64_t>(stride) + other.stride)};
  }

  /// The shape of a value that is one of the two. If just one moves, it is probably an index that
  /// the other clamps.
  [[nodiscard]] constexpr Shape operator|(Shape other) const {
    if (is_varying() || other.is_varying()) return varying();
    if (stride == other.stride) return {std::max(kind, other.kind), stride};
    return stride == 0 || other.stride == 0 ? (*this + other).as_guess() : varying();
  }

  friend constexpr bool operator==(Shape, Shape) = default;
};

}  // namespace weft::spmd
