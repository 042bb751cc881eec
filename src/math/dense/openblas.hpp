#pragma once

#include <cblas.h>

#include <tuple>

#include "math/dense/views.hpp"
#include "math/parallel.hpp"

/// Calling OpenBLAS from templates.
namespace weft::math::dense {

/// The one of a routine's four forms that takes T.
template <class T, class... Forms>
constexpr auto* form_for(Forms*... forms) {
  return std::get<(Complex<T> ? 2 : 0) + (sizeof(Real<T>) == sizeof(double) ? 1 : 0)>(
      std::tuple(forms...));
}

#define WEFT_CBLAS(T, name) form_for<T>(cblas_s##name, cblas_d##name, cblas_c##name, cblas_z##name)

/// CBLAS takes complex factors by address.
template <class T>
auto factor(const T& value) {
  if constexpr (Complex<T>) {
    return &value;
  } else {
    return value;
  }
}

inline CBLAS_TRANSPOSE to_cblas(Op op) {
  return op == Op::none ? CblasNoTrans : op == Op::transpose ? CblasTrans : CblasConjTrans;
}
inline CBLAS_UPLO to_cblas(Fill fill) { return fill == Fill::lower ? CblasLower : CblasUpper; }
inline CBLAS_SIDE to_cblas(Side side) { return side == Side::left ? CblasLeft : CblasRight; }
inline CBLAS_DIAG to_cblas(Diagonal diagonal) {
  return diagonal == Diagonal::unit ? CblasUnit : CblasNonUnit;
}

}  // namespace weft::math::dense
