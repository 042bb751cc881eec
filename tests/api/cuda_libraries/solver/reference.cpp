#include "api/cuda_libraries/solver/reference.hpp"

#include <algorithm>
#include <cmath>

namespace weft::test {

Exact::Exact(int rows, int columns, const std::function<Number(int, int)>& element)
    : rows(rows), columns(columns), values(rows * columns) {
  for (int j = 0; j < columns; ++j) {
    for (int i = 0; i < rows; ++i) {
      (*this)(i, j) = element(i, j);
    }
  }
}

Exact identity(int order) {
  return {order, order, [](int i, int j) { return i == j ? 1 : 0; }};
}

Exact diagonal(const Exact& column) {
  return {column.rows, column.rows, [&](int i, int j) { return i == j ? column(i, 0) : 0; }};
}

/// Part by part, since std::complex is very slow when it is not optimised.
Exact operator*(const Exact& a, const Exact& b) {
  return {a.rows, b.columns, [&](int i, int j) {
            const auto* const x = reinterpret_cast<const long double*>(a.values.data());
            const auto* const y = reinterpret_cast<const long double*>(b.values.data());
            long double real = 0;
            long double imag = 0;
            for (int k = 0; k < a.columns; ++k) {
              const long double* const left = x + 2 * (i + k * a.rows);
              const long double* const right = y + 2 * (k + j * b.rows);
              real += left[0] * right[0] - left[1] * right[1];
              imag += left[0] * right[1] + left[1] * right[0];
            }
            return Number(real, imag);
          }};
}

Exact operator*(long double factor, const Exact& a) {
  return {a.rows, a.columns, [&](int i, int j) { return factor * a(i, j); }};
}

Exact operator+(const Exact& a, const Exact& b) {
  return {a.rows, a.columns, [&](int i, int j) { return a(i, j) + b(i, j); }};
}

Exact adjoint(const Exact& a) {
  return {a.columns, a.rows, [&](int i, int j) { return std::conj(a(j, i)); }};
}

Exact apply(cublasOperation_t op, const Exact& a) {
  if (op == CUBLAS_OP_T) {
    return {a.columns, a.rows, [&](int i, int j) { return a(j, i); }};
  }
  return op == CUBLAS_OP_C ? adjoint(a) : a;
}

Exact block(const Exact& a, int row, int column, int rows, int columns) {
  return {rows, columns, [&](int i, int j) { return a(row + i, column + j); }};
}

Exact triangle(cublasFillMode_t uplo, const Exact& a, Number rest) {
  return {a.rows, a.columns, [&](int i, int j) {
            return (uplo == CUBLAS_FILL_MODE_LOWER ? i >= j : i <= j) ? a(i, j) : rest;
          }};
}

Exact hermitian(cublasFillMode_t uplo, const Exact& a) {
  return {a.rows, a.columns, [&](int i, int j) {
            if (i == j) {
              return Number(a(i, i).real());
            }
            return (uplo == CUBLAS_FILL_MODE_LOWER) == (i > j) ? a(i, j) : std::conj(a(j, i));
          }};
}

long double norm(const Exact& a) {
  long double sum = 0;
  for (const Number& value : a.values) {
    sum += value.real() * value.real() + value.imag() * value.imag();
  }
  return std::sqrt(sum);
}

double error(const Exact& actual, const Exact& expected) {
  if (actual.rows != expected.rows || actual.columns != expected.columns) {
    return INFINITY;
  }
  const long double size = norm(expected);
  return static_cast<double>(norm(actual + -1 * expected) / (size == 0 ? 1 : size));
}

double unitary_error(const Exact& q) { return error(adjoint(q) * q, identity(q.columns)); }

bool is_rising(const Exact& column) {
  return std::ranges::is_sorted(column.values, {}, [](Number value) { return value.real(); });
}

}  // namespace weft::test
