#pragma once

#include <complex>
#include <functional>
#include <memory>

#include "math/fft/shape.hpp"

/// A transform is a tree of stages. Its leaves give FFTW pieces that suit one core and its caches.
namespace weft::math::fft {

/// Several threads may run a stage at once.
template <class Real>
class Stage {
 public:
  virtual ~Stage() = default;
  virtual void run(Real* in, Real* out) const = 0;
};

template <class Real>
using StagePtr = std::unique_ptr<const Stage<Real>>;

/// What a stage may count on when it runs.
struct Setting {
  bool is_in_place;
  bool is_aligned;  ///< Both arrays start at a multiple of kernel_alignment.
  unsigned threads;
};

/// Chooses among the stages below. In place, a transform's result must take the place of its input.
template <class Real>
StagePtr<Real> choose_stage(Shape shape, Setting setting);

/// Changes the result at a turn of the last loop, while it is in the cache.
template <class Real>
using Finish = std::function<void(std::complex<Real>* line, std::int64_t turn)>;

/// FFTW works on the arrays where they are. Every turn of the outer loops must be aligned.
template <class Real>
StagePtr<Real> make_direct_stage(const Shape& shape, Setting setting, Finish<Real> finish = {});

/// Copies a few lines at a time to a buffer and back. It takes one axis, in any layout.
template <class Real>
StagePtr<Real> make_buffered_stage(const Shape& shape, unsigned threads, Finish<Real> finish = {});

/// One line of consecutive elements, as many shorter transforms that threads can share.
template <class Real>
StagePtr<Real> make_long_stage(Kind kind, std::int64_t length, Setting setting);

/// Whether FFTW's plan for a complex line suffers from misses of the caches. Its strides divide
/// the length, so powers of two suffer first.
template <class Real>
constexpr bool outgrows_caches(std::int64_t length) {
  return length * sizeof(std::complex<Real>) > (length % 1024 == 0 ? 1 << 20 : 8 << 20);
}

template <class Real>
std::complex<Real>* as_complex(Real* reals) {
  return reinterpret_cast<std::complex<Real>*>(reals);
}

}  // namespace weft::math::fft
