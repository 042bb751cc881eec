#include "math/fft/kernel.hpp"

#include <fftw3.h>

#include <mutex>

#include "base/error.hpp"

namespace weft::math::fft {
namespace {

template <class Real>
struct Fftw;

#define WEFT_FFTW(Real, prefix)                                                         \
  template <>                                                                           \
  struct Fftw<Real> {                                                                   \
    using Plan = prefix##_plan;                                                         \
    using Complex = prefix##_complex;                                                   \
    static constexpr auto plan = prefix##_plan_guru64_dft;                              \
    static constexpr auto plan_r2c = prefix##_plan_guru64_dft_r2c;                      \
    static constexpr auto plan_c2r = prefix##_plan_guru64_dft_c2r;                      \
    static constexpr auto execute = prefix##_execute_dft;                               \
    static constexpr auto execute_r2c = prefix##_execute_dft_r2c;                       \
    static constexpr auto execute_c2r = prefix##_execute_dft_c2r;                       \
    static void destroy(void* made) { prefix##_destroy_plan(static_cast<Plan>(made)); } \
    static Complex* pairs(Real* reals) { return reinterpret_cast<Complex*>(reals); }    \
  }

WEFT_FFTW(float, fftwf);
WEFT_FFTW(double, fftw);

struct DroppedPlan {
  void* plan;
  void (*destroy)(void*);
};

struct Planner {
  static Planner& instance() {
    static auto* const planner = new Planner;  // Static destructors destroy plans.
    return *planner;
  }

  std::mutex mutex;
  std::vector<DroppedPlan> dropped;
};

fftw_iodim64 to_fftw(const Axis& axis) { return {axis.length, axis.in, axis.out}; }

template <class Real>
void* make_plan(Kind kind, const Axes& axes, const Axis& loop, bool is_in_place) {
  using Library = Fftw<Real>;
  std::vector<fftw_iodim64> dimensions;
  for (const Axis& axis : axes) {
    dimensions.push_back(to_fftw(axis));
  }
  const int rank = static_cast<int>(axes.size());
  const fftw_iodim64 many = to_fftw(loop);
  // An estimate looks only at the addresses of the arrays.
  alignas(64) static Real stand_ins[2][16];
  Real* const in = stand_ins[0];
  Real* const out = is_in_place ? in : stand_ins[1];

  const std::scoped_lock hold(Planner::instance().mutex);
  switch (kind) {
    case Kind::from_real:
      return Library::plan_r2c(rank, dimensions.data(), 1, &many, in, Library::pairs(out),
                               FFTW_ESTIMATE);
    case Kind::to_real:
      return Library::plan_c2r(rank, dimensions.data(), 1, &many, Library::pairs(in), out,
                               FFTW_ESTIMATE);
    default:
      return Library::plan(rank, dimensions.data(), 1, &many, Library::pairs(in),
                           Library::pairs(out),
                           kind == Kind::forward ? FFTW_FORWARD : FFTW_BACKWARD, FFTW_ESTIMATE);
  }
}

}  // namespace

template <class Real>
Kernel<Real>::Kernel(Kind kind, const Axes& axes, const Axis& loop, bool is_in_place)
    : kind_(kind), plan_(make_plan<Real>(kind, axes, loop, is_in_place)) {
  if (plan_ == nullptr) {
    fail(Cause::unsupported, "FFTW has no plan for {} transforms of {} points in this layout",
         loop.length, volume(axes));
  }
}

template <class Real>
Kernel<Real>::~Kernel() {
  Planner& planner = Planner::instance();
  const std::scoped_lock hold(planner.mutex);
  planner.dropped.push_back({plan_, Fftw<Real>::destroy});
}

template <class Real>
void Kernel<Real>::run(Real* in, Real* out) const {
  using Library = Fftw<Real>;
  const auto plan = static_cast<Library::Plan>(plan_);
  switch (kind_) {
    case Kind::from_real:
      return Library::execute_r2c(plan, in, Library::pairs(out));
    case Kind::to_real:
      return Library::execute_c2r(plan, Library::pairs(in), out);
    default:
      return Library::execute(plan, Library::pairs(in), Library::pairs(out));
  }
}

template class Kernel<float>;
template class Kernel<double>;

void destroy_dropped_kernels() {
  Planner& planner = Planner::instance();
  const std::scoped_lock hold(planner.mutex);
  for (const auto [plan, destroy] : planner.dropped) {
    destroy(plan);
  }
  planner.dropped.clear();
}

}  // namespace weft::math::fft
