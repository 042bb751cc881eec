#pragma once

#include <cstdint>
#include <vector>

#include "math/parallel.hpp"

namespace weft::math::fft {

/// Real data goes forward, to the half of its spectrum that is not redundant.
enum class Kind : std::uint8_t { forward, backward, from_real, to_real };

/// How many reals make an element.
constexpr int input_width(Kind kind) { return kind == Kind::from_real ? 1 : 2; }
constexpr int output_width(Kind kind) { return kind == Kind::to_real ? 1 : 2; }
constexpr bool is_real(Kind kind) { return input_width(kind) != output_width(kind); }

/// How many elements a transform of `length` has along its last axis.
constexpr std::int64_t input_length(Kind kind, std::int64_t length) {
  return kind == Kind::to_real ? length / 2 + 1 : length;
}
constexpr std::int64_t output_length(Kind kind, std::int64_t length) {
  return kind == Kind::from_real ? length / 2 + 1 : length;
}

/// The strides count the elements of their own array.
struct Axis {
  std::int64_t length = 1;
  std::int64_t in = 0;
  std::int64_t out = 0;
};

using Axes = std::vector<Axis>;

/// A transform along `axes`, outermost first, that is repeated along `loops`.
struct Shape {
  Kind kind;
  Axes axes;
  Axes loops;

  /// Every axis and loop, with the length that it has in that array. The last axis comes last.
  [[nodiscard]] Axes of_input() const;
  [[nodiscard]] Axes of_output() const;

  /// How many reals lie from the start of that array to its end.
  [[nodiscard]] std::int64_t input_span() const;
  [[nodiscard]] std::int64_t output_span() const;

  [[nodiscard]] Time time() const;
};

std::int64_t volume(const Axes& axes);

/// The same transform with no needless axis or loop. The loop of the least stride comes last.
Shape simplify(Shape shape);

struct Offsets {
  std::int64_t in = 0;
  std::int64_t out = 0;
};

/// Where a turn of nested loops begins, in elements.
Offsets offsets_of(const Axes& loops, std::int64_t turn);

constexpr std::int64_t divide_up(std::int64_t count, std::int64_t size) {
  return (count + size - 1) / size;
}

}  // namespace weft::math::fft
