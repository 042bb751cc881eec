#pragma once

#include <cusolverDn.h>

#include <complex>
#include <functional>
#include <vector>

/// Plain arithmetic in long double, with which the tests multiply factors back together.
namespace weft::test {

using Number = std::complex<long double>;

struct Exact {
  Exact(int rows, int columns, const std::function<Number(int, int)>& element);

  const Number& operator()(int row, int column) const { return values[row + column * rows]; }
  Number& operator()(int row, int column) { return values[row + column * rows]; }

  int rows;
  int columns;
  std::vector<Number> values;
};

Exact identity(int order);
Exact diagonal(const Exact& column);
Exact operator*(const Exact& a, const Exact& b);
Exact operator*(long double factor, const Exact& a);
Exact operator+(const Exact& a, const Exact& b);
Exact adjoint(const Exact& a);
Exact apply(cublasOperation_t op, const Exact& a);
Exact block(const Exact& a, int row, int column, int rows, int columns);
/// One triangle of `a`, with the diagonal, and `rest` elsewhere.
Exact triangle(cublasFillMode_t uplo, const Exact& a, Number rest = 0);
/// The Hermitian matrix that has that triangle.
Exact hermitian(cublasFillMode_t uplo, const Exact& a);

/// The Frobenius norm.
long double norm(const Exact& a);
/// The norm of the difference, as a fraction of that of `expected` unless that is 0.
double error(const Exact& actual, const Exact& expected);
/// How far the columns are from being orthonormal.
double unitary_error(const Exact& q);
bool is_rising(const Exact& column);

}  // namespace weft::test
