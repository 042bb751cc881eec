#include "math/solver/jacobi.hpp"

#include "math/solver/jacobi_lanes.hpp"

namespace weft::math::solver {
namespace {

/// Solves the problems from `first` up to `last`, and returns how that first one went.
template <class T>
using Solver = JacobiOutcome(const EigenBatch<T>& batch, const JacobiSettings& settings,
                             Index first, Index last);

template <class T>
JacobiOutcome solve_directly(const EigenBatch<T>& batch, const JacobiSettings&, Index first,
                             Index last) {
  for (Index index = first; index < last; ++index) {
    batch.infos[index] =
        diagonalise(batch[index]) == 0 ? 0 : static_cast<int>(batch.first.a.rows + 1);
  }
  return {.residual = batch.infos[first] == 0 ? 0 : std::numeric_limits<double>::quiet_NaN()};
}

template <class T, int Bytes>
[[gnu::always_inline]] inline JacobiOutcome solve_in_lanes(const EigenBatch<T>& batch,
                                                           const JacobiSettings& settings,
                                                           Index first, Index last) {
  JacobiLanes<T, Bytes> lanes(batch, settings);
  JacobiOutcome of_first;
  for (Index index = first; index < last; index += lanes.width) {
    const JacobiOutcome outcome = lanes.solve(index);
    of_first = index == first ? outcome : of_first;
  }
  return of_first;
}

#ifdef __x86_64__
template <class T>
[[gnu::target("avx2,fma")]] JacobiOutcome solve_with_avx2(const EigenBatch<T>& batch,
                                                          const JacobiSettings& settings,
                                                          Index first, Index last) {
  return solve_in_lanes<T, 32>(batch, settings, first, last);
}

template <class T>
[[gnu::target("avx512f,avx512dq,fma")]] JacobiOutcome solve_with_avx512(
    const EigenBatch<T>& batch, const JacobiSettings& settings, Index first, Index last) {
  return solve_in_lanes<T, 64>(batch, settings, first, last);
}
#endif

template <class T>
struct Method {
  Solver<T>* solve;
  Index group;  ///< How many problems it takes at once.
};

template <class T>
Method<T> method_for(Index order) {
  if (order > largest_jacobi_order) {
    return {solve_directly<T>, 1};
  }
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512dq")) {
    return {solve_with_avx512<T>, JacobiLanes<T, 64>::width};
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    return {solve_with_avx2<T>, JacobiLanes<T, 32>::width};
  }
#endif
  return {solve_in_lanes<T, 16>, JacobiLanes<T, 16>::width};
}

}  // namespace

template <class T>
JacobiOutcome diagonalise_each(const EigenBatch<T>& batch, const JacobiSettings& settings) {
  if (batch.first.a.rows == 0) {
    std::fill_n(batch.infos, batch.count, 0);
    return {};
  }
  const Method<T> method = method_for<T>(batch.first.a.rows);
  const Index groups = (batch.count + method.group - 1) / method.group;
  JacobiOutcome of_first;
  parallel_for(groups, batch.time(), [&](Index first, Index count) {
    const JacobiOutcome outcome =
        method.solve(batch, settings, first * method.group, (first + count) * method.group);
    if (first == 0) {
      of_first = outcome;
    }
  });
  return of_first;
}

#define WEFT_INSTANTIATE(T) \
  template JacobiOutcome diagonalise_each(const EigenBatch<T>&, const JacobiSettings&);
WEFT_EACH_BLAS_TYPE(WEFT_INSTANTIATE)

}  // namespace weft::math::solver
