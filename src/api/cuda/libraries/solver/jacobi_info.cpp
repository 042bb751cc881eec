#include "api/cuda/libraries/solver/jacobi_info.hpp"

#include <cmath>

namespace weft::cuda::solver {
namespace {

using math::solver::JacobiOutcome;
using math::solver::JacobiSettings;

template <class Info>
void set_tolerance(typename Info::Handle info, double tolerance) {
  require(!std::isnan(tolerance), invalid_value, "the tolerance is NaN");
  unwrap<Info>(info).settings.tolerance = tolerance;
}

template <class Info>
void set_max_sweeps(typename Info::Handle info, int sweeps) {
  unwrap<Info>(info).settings.max_sweeps = sweeps > 0 ? sweeps : JacobiSettings::default_sweeps;
}

template <class Info>
void set_sorting(typename Info::Handle info, int sorts) {
  unwrap<Info>(info).settings.sorts = sorts != 0;
}

/// Waits for the last call that used `info`.
JacobiOutcome outcome_of(const Context& context, const JacobiInfo& info) {
  const JacobiInfo::LastCall call = info.last_call();
  require(!call.was_batched, not_supported,
          "the last call with this info was batched, and a batch has no one residual or count of "
          "sweeps");
  if (!call.report) {
    return {};
  }
  library::run_now(context.stream, {}, [] {});
  if (!call.report->read()) {
    library::check(cudaDeviceSynchronize());  // The call was in another stream.
  }
  return call.report->read().value_or(JacobiOutcome{});
}

template <class Info>
void get_residual(cusolverDnHandle_t handle, typename Info::Handle info, double* residual) {
  const Context& context = unwrap<Context>(handle);
  out(residual, "the place for the residual") = outcome_of(context, unwrap<Info>(info)).residual;
}

template <class Info>
void get_sweeps(cusolverDnHandle_t handle, typename Info::Handle info, int* sweeps) {
  const Context& context = unwrap<Context>(handle);
  out(sweeps, "the place for the sweeps") = outcome_of(context, unwrap<Info>(info)).sweeps;
}

}  // namespace

#define WEFT_INFO_ENTRIES(Name, name, Type)                                           \
  WEFT_SOLVER_ENTRY(host, Create##Name##Info, 1, library::create<Type>)               \
  WEFT_SOLVER_ENTRY(host, Destroy##Name##Info, 1, library::destroy_unless_null<Type>) \
  WEFT_SOLVER_ENTRY(host, X##name##SetTolerance, 2, set_tolerance<Type>)              \
  WEFT_SOLVER_ENTRY(host, X##name##SetMaxSweeps, 2, set_max_sweeps<Type>)             \
  WEFT_SOLVER_ENTRY(host, X##name##SetSortEig, 2, set_sorting<Type>)                  \
  WEFT_SOLVER_ENTRY(work, X##name##GetResidual, 3, get_residual<Type>)                \
  WEFT_SOLVER_ENTRY(work, X##name##GetSweeps, 3, get_sweeps<Type>)

WEFT_INFO_ENTRIES(Syevj, syevj, EigenInfo)
WEFT_INFO_ENTRIES(Gesvdj, gesvdj, SvdInfo)

}  // namespace weft::cuda::solver
