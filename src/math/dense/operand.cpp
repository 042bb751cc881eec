#include "math/dense/operand.hpp"

#include <algorithm>
#include <cmath>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace weft::math::dense {
namespace {

template <class To, class From>
To convert(From value) {
  if constexpr (Complex<From> && !Complex<To>) {
    return convert<To>(value.real());
  } else if constexpr (std::is_same_v<To, std::int8_t>) {
    return std::isnan(value) ? 0 : std::lrint(std::clamp<From>(value, INT8_MIN, INT8_MAX));
  } else if constexpr (std::is_same_v<To, std::int32_t>) {
    return static_cast<To>(std::llrint(value));
  } else if constexpr (ShortFloat<From>) {
    return To(static_cast<float>(value));
  } else {
    return To(value);
  }
}

/// Converts as many from the start as the processor has instructions for, and returns how many.
template <class From, class To>
Index convert_natively(const From* /*from*/, To* /*to*/, Index /*size*/) {
  return 0;
}

#ifdef __x86_64__
[[gnu::target("f16c")]] void convert_eights(const Half* from, float* to, Index size) {
  for (Index i = 0; i < size; i += 8) {
    const __m128i halves = _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + i));
    _mm256_storeu_ps(to + i, _mm256_cvtph_ps(halves));
  }
}

[[gnu::target("f16c")]] void convert_eights(const float* from, Half* to, Index size) {
  for (Index i = 0; i < size; i += 8) {
    const __m128i halves = _mm256_cvtps_ph(_mm256_loadu_ps(from + i), _MM_FROUND_TO_NEAREST_INT);
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to + i), halves);
  }
}

template <class From, class To>
  requires requires(const From* from, To* to) { convert_eights(from, to, 0); }
Index convert_natively(const From* from, To* to, Index size) {
  if (!__builtin_cpu_supports("avx2")) {  // Every processor that has it has F16C.
    return 0;
  }
  convert_eights(from, to, size / 8 * 8);
  return size / 8 * 8;
}
#endif

template <class From, class To>
void convert_all(Vector<const From> from, Vector<To> to, bool conjugates) {
  if (from.step == 1 && to.step == 1) {
    for (Index i = convert_natively(from.data, to.data, to.size); i < to.size; ++i) {
      to.data[i] = convert<To>(conjugate_if(conjugates, from.data[i]));
    }
  } else {
    for (Index i = 0; i < to.size; ++i) {
      to[i] = convert<To>(conjugate_if(conjugates, from[i]));
    }
  }
}

template <class Stored>
Vector<Stored> column_of(const Operand& operand, Index column) {
  return {static_cast<Stored*>(operand.data) + column * operand.column_step, operand.rows,
          operand.row_step};
}

}  // namespace

template <class T>
void load(const Operand& from, Matrix<T> to) {
  with_type(from.type, [&]<class Stored>(Stored) {
    for (Index j = 0; j < to.columns; ++j) {
      convert_all(column_of<const Stored>(from, j), to.column(j), from.is_conjugated);
    }
  });
}

template <class T>
void store(Matrix<const T> from, const Operand& to) {
  with_type(to.type, [&]<class Stored>(Stored) {
    for (Index j = 0; j < from.columns; ++j) {
      convert_all(from.column(j), column_of<Stored>(to, j), to.is_conjugated);
    }
  });
}

#define WEFT_INSTANTIATE(T)           \
  template decltype(load<T>) load<T>; \
  template decltype(store<T>) store<T>;

WEFT_EACH_BLAS_TYPE(WEFT_INSTANTIATE)

}  // namespace weft::math::dense
