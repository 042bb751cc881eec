#pragma once

#include <cusolverDn.h>

#include <cmath>
#include <limits>
#include <tuple>

#include "api/cuda_libraries/fixture.hpp"
#include "api/cuda_libraries/solver/reference.hpp"

/// Calls the routine for TypeParam with the test's handle. It may have another name if complex.
#define SOLVE_EITHER(real, complex, ...)                                                      \
  weft::test::call(                                                                           \
      std::get<weft::test::type_index<TypeParam>>(std::make_tuple(                            \
          cusolverDnS##real, cusolverDnD##real, cusolverDnC##complex, cusolverDnZ##complex)), \
      this->handle, __VA_ARGS__)
#define SOLVE(name, ...) SOLVE_EITHER(name, name, __VA_ARGS__)
#define SOLVE_HERMITIAN(name, ...) SOLVE_EITHER(sy##name, he##name, __VA_ARGS__)

namespace weft::test {

inline constexpr cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;
inline constexpr cublasFillMode_t upper = CUBLAS_FILL_MODE_UPPER;
inline constexpr cusolverEigMode_t with_vectors = CUSOLVER_EIG_MODE_VECTOR;
inline constexpr cusolverEigMode_t no_vectors = CUSOLVER_EIG_MODE_NOVECTOR;
inline constexpr long double not_a_number = std::numeric_limits<long double>::quiet_NaN();
inline constexpr long double infinity = std::numeric_limits<long double>::infinity();

template <class T>
inline constexpr bool is_complex = !std::is_same_v<T, Real<T>>;
template <class T>
inline constexpr int type_index = (is_complex<T> ? 2 : 0) + (sizeof(Real<T>) == 8 ? 1 : 0);
template <class T>
inline constexpr cudaDataType data_type =
    std::array{CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F}[type_index<T>];
/// For a relative error.
template <class T>
inline constexpr double tolerance = 50 * std::numeric_limits<Real<T>>::epsilon();

/// Passes std::complex for cuComplex.
template <class... Parameters, class... Arguments>
cusolverStatus_t call(cusolverStatus_t (*routine)(Parameters...), Arguments... arguments) {
  return routine((Parameters)arguments...);
}

/// A matrix on the device. Reading it checks that nothing has written between its columns.
template <class T>
class DeviceMatrix {
 public:
  explicit DeviceMatrix(const Exact& values, int padding = 3)
      : ld(std::max(values.rows + padding, 1)),
        rows_(values.rows),
        columns_(values.columns),
        array_(ld * columns_) {
    write(values);
  }
  DeviceMatrix(int rows, int columns, int padding = 3)
      : DeviceMatrix(Exact(rows, columns, [](int, int) { return guard; }), padding) {}

  [[nodiscard]] T* get() const { return array_.get(); }

  void write(const Exact& values) const {
    std::vector<T> stored(ld * columns_, guard);
    for (int j = 0; j < columns_; ++j) {
      for (int i = 0; i < rows_; ++i) {
        if constexpr (is_complex<T>) {
          stored[i + j * ld] = T(values(i, j));
        } else {
          stored[i + j * ld] = static_cast<T>(values(i, j).real());
        }
      }
    }
    array_.write(stored);
  }

  [[nodiscard]] Exact read() const {
    const std::vector<T> stored = array_.read();
    for (int j = 0; j < columns_; ++j) {
      for (int i = rows_; i < ld; ++i) {
        EXPECT_TRUE(stored[i + j * ld] == T(guard)) << "the padding of column " << j;
      }
    }
    return {rows_, columns_, [&](int i, int j) { return Number(stored[i + j * ld]); }};
  }

  const int ld;

 private:
  static constexpr Real<T> guard = 777;

  int rows_;
  int columns_;
  DeviceArray<T> array_;
};

class Solver : public CudaLibrary {
 protected:
  Solver() {
    EXPECT_OK(cusolverDnCreate(&handle));
    EXPECT_OK(cusolverDnSetStream(handle, stream));
    EXPECT_OK(cusolverDnCreateParams(&params));
    EXPECT_OK(cusolverDnCreateSyevjInfo(&jacobi));
  }
  ~Solver() override {
    EXPECT_OK(cusolverDnDestroySyevjInfo(jacobi));
    EXPECT_OK(cusolverDnDestroyParams(params));
    EXPECT_OK(cusolverDnDestroy(handle));
  }

  /// Leaves a value there that no routine writes.
  int take_info() {
    const int value = info.read()[0];
    info.write({unwritten});
    return value;
  }

  static constexpr int unwritten = -777;

  cusolverDnHandle_t handle = nullptr;
  cusolverDnParams_t params = nullptr;
  syevjInfo_t jacobi = nullptr;
  DeviceArray<int> info{std::vector{unwritten}};

  /// For the answers of the _bufferSize forms, and with room for any of them.
  int lwork = 0;
  std::size_t device_bytes = 0;
  std::size_t host_bytes = 0;
  DeviceArray<char> work{256};
};

template <class T>
class SolverOf : public Solver {
 protected:
  Exact random_matrix(int rows, int columns) {
    const std::vector<T> values = random_values<T>(rows * columns);
    return {rows, columns, [&](int i, int j) { return Number(values[i + j * rows]); }};
  }

  Exact random_hermitian(int n) { return hermitian(lower, random_matrix(n, n)); }
  /// Its diagonal dominates.
  Exact random_definite(int n) { return random_hermitian(n) + 2 * n * identity(n); }
};

}  // namespace weft::test
