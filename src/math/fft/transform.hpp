#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "math/fft/shape.hpp"

namespace weft::math::fft {

/// The type of the reals in the arrays. Those of 16 bits are transformed as floats.
enum class Precision : std::uint8_t { float16, bfloat16, float32, float64 };

constexpr std::size_t size_of(Precision precision) {
  return precision == Precision::float64 ? 8 : precision == Precision::float32 ? 4 : 2;
}

/// What a transform has to know of its arrays beforehand.
struct Placement {
  static Placement of(const void* in, const void* out);

  bool is_in_place = false;
  bool is_aligned = true;

  auto operator<=>(const Placement&) const = default;
};

/// An unnormalised discrete Fourier transform. Several threads may run it at once, and any may
/// destroy it.
class Transform {
 public:
  virtual ~Transform() = default;

  /// Only a transform to real data may spoil its input.
  virtual void run(void* in, void* out) const = 0;
};

/// These two enter FFTW's planner, so they are only for the application's threads.
std::unique_ptr<Transform> plan_transform(const Shape& shape, Precision precision,
                                          Placement placement);
/// Frees what FFTW still holds for the transforms that have been destroyed.
void release_unused_plans();

}  // namespace weft::math::fft
