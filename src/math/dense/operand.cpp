#include "math/dense/operand.hpp"

#include <algorithm>
#include <cmath>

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

template <class From, class To>
void convert_all(Vector<const From> from, Vector<To> to, bool conjugates) {
  if (from.step == 1 && to.step == 1) {
    for (Index i = 0; i < to.size; ++i) {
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
  with_type(from.format, [&]<class Stored>(Stored) {
    for (Index j = 0; j < to.columns; ++j) {
      convert_all(column_of<const Stored>(from, j), to.column(j), from.is_conjugated);
    }
  });
}

template <class T>
void store(Matrix<const T> from, const Operand& to) {
  with_type(to.format, [&]<class Stored>(Stored) {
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
