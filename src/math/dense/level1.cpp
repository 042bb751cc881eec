#include "math/dense/level1.hpp"

#include <functional>
#include <limits>
#include <numeric>
#include <vector>

#include "math/dense/openblas.hpp"
#include "math/dense/sharing.hpp"

namespace weft::math::dense {
namespace {

/// Vectors go by in blocks of this many. They fit the cache, and a float sums one accurately.
constexpr Index block_size = 4096;

/// Sums across blocks are kept in double precision.
template <class T>
using Sum = std::conditional_t<Complex<T>, std::complex<double>, double>;

Index blocks_in(Index size) { return (size + block_size - 1) / block_size; }

Range block_of(Index size, Index block) {
  return {block * block_size, std::min(block_size, size - block * block_size)};
}

template <class T>
Vector<T> part(Vector<T> x, Range range) {
  return x.part(range.first, range.count);
}

/// Calls `run` on matching blocks of the vectors.
template <class Run, class T, class... Others>
void for_each_block(const Run& run, Vector<T> output, Others... others) {
  // With a step of 0, every block writes the same element.
  const bool is_shareable = output.step != 0 && ((others.step != 0) && ...);
  const Time time = time_of_pass<T>(is_shareable ? output.size * (1.0 + sizeof...(others)) : 0);
  parallel_for_each(blocks_in(output.size), time, [&](Index block) {
    const Range range = block_of(output.size, block);
    run(part(output, range), part(others, range)...);
  });
}

/// Calls `visit` on matching elements, with a loop of its own for those that are adjacent.
template <class Visit, class... Vectors>
void for_each_element(const Visit& visit, Vectors... vectors) {
  const auto run = [&](auto... blocks) {
    const Index size = std::min({blocks.size...});
    if (((blocks.step == 1) && ...)) {
      for (Index i = 0; i < size; ++i) {
        visit(blocks.data[i]...);
      }
    } else {
      for (Index i = 0; i < size; ++i) {
        visit(blocks[i]...);
      }
    }
  };
  for_each_block(run, vectors...);
}

/// Combines, in order, what `measure` finds in each block.
template <class T, class Result, class Measure, class Combine = std::plus<>>
Result reduce(Index size, Result start, const Measure& measure, Combine combine = {}) {
  if (size <= block_size) {
    return size > 0 ? combine(start, Result(measure(Range{0, size}))) : start;
  }
  std::vector<Result> found(blocks_in(size));
  parallel_for_each(std::ssize(found), time_of_pass<T>(size),
                    [&](Index block) { found[block] = measure(block_of(size, block)); });
  return std::accumulate(found.begin(), found.end(), start, combine);
}

/// Whether OpenBLAS has a fast loop for them.
template <class... Vectors>
bool are_adjacent(Vectors... vectors) {
  return ((vectors.step == 1) && ...);
}

template <class T>
Sum<T> dot_block(bool conjugates_x, Vector<const T> x, Vector<const T> y) {
  if (are_adjacent(x, y)) {
    if constexpr (Complex<T>) {
      T result;
      (conjugates_x ? form_for<Real<T>>(cblas_cdotc_sub, cblas_zdotc_sub)
                    : form_for<Real<T>>(cblas_cdotu_sub, cblas_zdotu_sub))(x.size, x.data, 1,
                                                                           y.data, 1, &result);
      return result;
    } else if constexpr (!ShortFloat<T>) {
      return form_for<T>(cblas_sdot, cblas_ddot)(x.size, x.data, 1, y.data, 1);
    }
  }
  Sum<T> sum = 0;
  for (Index i = 0; i < x.size; ++i) {
    sum += conjugate_if(conjugates_x, Sum<T>(x[i])) * Sum<T>(y[i]);
  }
  return sum;
}

template <class T>
double asum_block(Vector<const T> x) {
  if constexpr (!ShortFloat<T>) {
    if (are_adjacent(x)) {
      return form_for<Real<T>>(cblas_sasum, cblas_dasum)(
          x.size * (Complex<T> ? 2 : 1), reinterpret_cast<const Real<T>*>(x.data), 1);
    }
  }
  double sum = 0;
  for (Index i = 0; i < x.size; ++i) {
    sum += magnitude(Wide<T>(x[i]));
  }
  return sum;
}

/// A long double holds the square of any double, so it takes the blocks that T cannot.
template <class T>
long double squares_in_block(Vector<const T> x) {
  using Limits = std::numeric_limits<Real<Wide<T>>>;
  const double quick = std::real(dot_block(true, x, x));
  if (quick <= Limits::max() && quick >= block_size * Limits::min() / Limits::epsilon()) {
    return quick;
  }
  long double sum = 0;
  for (Index i = 0; i < x.size; ++i) {
    sum += std::norm(std::complex<long double>(Wide<T>(x[i])));
  }
  return sum;
}

}  // namespace

template <class T>
void axpy(Wide<T> alpha, VectorIn<T> x, Vector<T> y) {
  if (alpha == Wide<T>(0)) {
    return;
  }
  if constexpr (!ShortFloat<T>) {
    if (are_adjacent(x, y)) {
      const auto add = [&](Vector<T> to, Vector<const T> from) {
        WEFT_CBLAS(T, axpy)(to.size, factor(alpha), from.data, 1, to.data, 1);
      };
      return for_each_block(add, y, x);
    }
  }
  for_each_element([alpha](T& to, T from) { to = T(to + alpha * from); }, y, x);
}

template <class T, class Factor>
void scale(Factor alpha, Vector<T> x) {
  for_each_element([alpha](T& value) { value = T(alpha * value); }, x);
}

template <class T>
void scale_output(Given<T> beta, Vector<T> y) {
  if (beta == T(0)) {
    for_each_element([](T& value) { value = 0; }, y);
  } else if (beta != T(1)) {
    scale(beta, y);
  }
}

template <class T>
void copy(VectorIn<T> x, Vector<T> y) {
  for_each_element([](T& to, T from) { to = from; }, y, x);
}

template <class T>
void swap(Vector<T> x, Vector<T> y) {
  for_each_element([](T& one, T& other) { std::swap(one, other); }, x, y);
}

template <class T>
void transform_pairs(const std::array<Wide<T>, 4>& matrix, Vector<T> x, Vector<T> y) {
  const auto transform = [matrix](T& first, T& second) {
    const Wide<T> old_first = first;
    const Wide<T> old_second = second;
    first = T(matrix[0] * old_first + matrix[2] * old_second);
    second = T(matrix[1] * old_first + matrix[3] * old_second);
  };
  for_each_element(transform, x, y);
}

template <class T>
Wide<T> dot(bool conjugates_x, Vector<const T> x, VectorIn<T> y) {
  return Wide<T>(reduce<T>(x.size, Sum<T>(0), [&](Range range) {
    return dot_block(conjugates_x, part(x, range), part(y, range));
  }));
}

template <class T>
Real<Wide<T>> asum(Vector<const T> x) {
  return reduce<T>(x.size, 0.0, [&](Range range) { return asum_block(part(x, range)); });
}

template <class T>
Real<Wide<T>> norm(Vector<const T> x) {
  return std::sqrt(
      reduce<T>(x.size, 0.0L, [&](Range range) { return squares_in_block(part(x, range)); }));
}

template <class T>
Index find_extreme(Extreme extreme, Vector<const T> x) {
  using Size = Real<Wide<T>>;
  struct Candidate {
    Index index;
    Size score;
  };
  constexpr Candidate none{-1, -std::numeric_limits<Size>::infinity()};
  const Size sign = extreme == Extreme::largest ? 1 : -1;
  const auto better = [](Candidate earlier, Candidate later) {
    const bool is_first = earlier.index < 0 && later.score == earlier.score;
    return later.score > earlier.score || is_first ? later : earlier;
  };
  const auto search = [&](Range range) {
    // Few runs hold anything better, and a loop that only asks that is one that vectorises.
    constexpr Index run = 64;
    Candidate best = none;
    for (Index first = range.first; first < range.end(); first += run) {
      const Index end = std::min(first + run, range.end());
      int is_beaten = best.index < 0;
      for (Index i = first; i < end; ++i) {
        is_beaten |= sign * magnitude(Wide<T>(x[i])) > best.score;
      }
      for (Index i = first; is_beaten != 0 && i < end; ++i) {
        best = better(best, {i, sign * magnitude(Wide<T>(x[i]))});
      }
    }
    return best;
  };
  return x.size > 0 ? std::max<Index>(reduce<T>(x.size, none, search, better).index, 0) : -1;
}

#define WEFT_INSTANTIATE(T)                                 \
  template decltype(axpy<T>) axpy<T>;                       \
  template decltype(scale<T, Wide<T>>) scale<T, Wide<T>>;   \
  template void copy<T>(Vector<const T>, Vector<T>);        \
  template void swap<T>(Vector<T>, Vector<T>);              \
  template decltype(transform_pairs<T>) transform_pairs<T>; \
  template decltype(dot<T>) dot<T>;                         \
  template decltype(asum<T>) asum<T>;                       \
  template Real<Wide<T>> norm<T>(Vector<const T>);          \
  template decltype(find_extreme<T>) find_extreme<T>;
#define WEFT_INSTANTIATE_OUTPUT(T) template decltype(scale_output<T>) scale_output<T>;

WEFT_EACH_BLAS_TYPE(WEFT_INSTANTIATE)
WEFT_EACH_BLAS_TYPE(WEFT_INSTANTIATE_OUTPUT)
WEFT_INSTANTIATE(Half)
WEFT_INSTANTIATE(Bfloat)
template void scale(float, Vector<std::complex<float>>);
template void scale(double, Vector<std::complex<double>>);

}  // namespace weft::math::dense
