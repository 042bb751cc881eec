// The linker sends here some calls that LAPACK's routines make.

#include <string_view>

#include "base/log.hpp"
#include "math/dense/level3.hpp"

namespace weft::math::dense {
namespace {

Op op_of(char letter) {
  switch (letter) {
    case 'N':
    case 'n':
      return Op::none;
    case 'T':
    case 't':
      return Op::transpose;
    default:
      return Op::adjoint;
  }
}

template <class T>
Matrix<const T> operand(Op op, const T* data, Index rows, Index columns, Index stride) {
  return op == Op::none ? Matrix<const T>{data, rows, columns, stride}
                        : Matrix<const T>{data, columns, rows, stride};
}

}  // namespace

/// Most of the work of a blocked routine is in its products, so this gives it the pool's threads.
#define WEFT_SHARE_GEMM(name, T)                                                                 \
  extern "C" void __wrap_##name(const char* a_letter, const char* b_letter, const int* m,        \
                                const int* n, const int* k, const T* alpha, const T* a,          \
                                const int* lda, const T* b, const int* ldb, const T* beta, T* c, \
                                const int* ldc) {                                                \
    const Op op_a = op_of(*a_letter);                                                            \
    const Op op_b = op_of(*b_letter);                                                            \
    gemm<T>(op_a, op_b, *alpha, operand(op_a, a, *m, *k, *lda), operand(op_b, b, *k, *n, *ldb),  \
            *beta, {c, *m, *n, *ldc});                                                           \
  }

WEFT_SHARE_GEMM(sgemm_, float)
WEFT_SHARE_GEMM(dgemm_, double)
WEFT_SHARE_GEMM(cgemm_, std::complex<float>)
WEFT_SHARE_GEMM(zgemm_, std::complex<double>)

/// The original prints, and in some builds stops the process. Arguments are checked before LAPACK
/// sees them, so what is left is an overflow on the way, which shows in the results.
extern "C" void __wrap_xerbla_(const char* routine, const int* position, int length) {
  const std::string_view padded(routine, length);
  log(LogLevel::warning, "LAPACK's {} refused its argument {}",
      padded.substr(0, padded.find_first_of(std::string_view(" \0", 2))), *position);
}

}  // namespace weft::math::dense
