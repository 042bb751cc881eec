#pragma once

#include <cstddef>

#include "math/fft/shape.hpp"

namespace weft::math::fft {

/// FFTW's vector code wants arrays that start at a multiple of this.
inline constexpr std::size_t kernel_alignment = 16;

/// A plan of FFTW's, which runs on the thread that calls it.
///
/// FFTW's planner is shared with the application and has no lock, so only the application's own
/// threads may enter it. They alone make kernels. Any thread may drop one, since its plan then
/// waits for destroy_dropped_kernels.
template <class Real>
class Kernel {
 public:
  Kernel(Kind kind, const Axes& axes, const Axis& loop, bool is_in_place);
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;
  ~Kernel();

  /// Both arrays are aligned. Only a transform to real data may spoil its input.
  void run(Real* in, Real* out) const;

 private:
  Kind kind_;
  void* plan_;
};

void destroy_dropped_kernels();

}  // namespace weft::math::fft
