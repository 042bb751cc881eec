#pragma once

#include <cublas_v2.h>

#include <array>
#include <limits>

#include "api/cuda_libraries/fixture.hpp"

/// Every array is mirrored by a matrix of complex doubles, on which plain loops give the answer.
/// So only the calls themselves are compiled for each type.
namespace weft::test {

using Number = std::complex<double>;

inline constexpr double nan = std::numeric_limits<double>::quiet_NaN();
inline constexpr std::array every_op{CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C};
inline constexpr std::array every_fill{CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER};
inline constexpr std::array every_side{CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT};
inline constexpr std::array every_diagonal{CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT};

struct Table {
  Table(int rows, int columns, const std::function<Number(int, int)>& element);

  Number operator()(int row, int column = 0) const { return values[row + column * rows]; }

  int rows;
  int columns;
  std::vector<Number> values;
};

Table operator*(const Table& a, const Table& b);
Table operator*(Number factor, const Table& a);
Table operator+(const Table& a, const Table& b);
Table with(cublasOperation_t op, const Table& a);
Table filled(int rows, int columns, Number value);
Table identity(int n);

bool is_in(cublasFillMode_t fill, int row, int column);
/// One triangle from `inside`, and the rest from `outside`.
Table merged(cublasFillMode_t fill, const Table& inside, const Table& outside);
/// The symmetric or Hermitian matrix that a triangle stands for.
Table mirrored(cublasFillMode_t fill, bool is_hermitian, const Table& a);
Table triangular(cublasFillMode_t fill, cublasDiagType_t diagonal, const Table& a);
/// With 0 outside the band.
Table banded(int below, int above, const Table& a);

/// A matrix in device memory, with NaN in whatever lies between its elements.
class Stored {
 public:
  /// Where an element lies, or -1 if it is not stored.
  using Place = std::function<int(int row, int column)>;

  Stored(cudaDataType type, const Table& values, int ld, Place place);

  /// For any parameter that is a pointer.
  template <class T>
  operator T*() const {
    return reinterpret_cast<T*>(bytes_.get());
  }

  /// What is not stored is 0. It also checks that nothing was written in the gaps.
  [[nodiscard]] Table read() const;

  int ld;

 private:
  cudaDataType type_;
  int rows_;
  int columns_;
  Place place_;
  DeviceArray<char> bytes_;
};

/// A factor on the host.
class Value {
 public:
  Value(cudaDataType type, Number value);

  template <class T>
  operator T*() const {
    return reinterpret_cast<T*>(bytes_.data());
  }
  [[nodiscard]] Number read() const;

 private:
  cudaDataType type_;
  alignas(16) mutable std::array<char, 16> bytes_{};
};

/// The device's array of pointers to the columns of `all`, taken `width` at a time.
class Pointers {
 public:
  Pointers(const Stored& all, cudaDataType type, int width, int count);

  template <class T>
  operator T*() const {
    return reinterpret_cast<T*>(list_.get());
  }

 private:
  DeviceArray<char*> list_;
};

/// Those columns of a table that holds a batch side by side.
Table item_of(const Table& all, int width, int item);

class Cublas : public CudaLibrary {
 protected:
  Cublas();
  ~Cublas() override;

  /// With values that `type` holds exactly.
  Table random_table(int rows, int columns = 1);
  /// The same, with a diagonal that outweighs the rest even when it is taken to be 1.
  Table regular_table(int n);

  [[nodiscard]] Stored matrix(const Table& values) const;
  [[nodiscard]] Stored vector(const Table& values, int step = 1) const;
  [[nodiscard]] Stored band(const Table& values, int below, int above) const;
  [[nodiscard]] Stored packed(const Table& values, cublasFillMode_t fill) const;
  [[nodiscard]] Value value(Number number) const { return {type, number}; }
  [[nodiscard]] Value real_value(Number number) const { return {real_type(), number}; }

  [[nodiscard]] bool is_complex() const { return type == CUDA_C_32F || type == CUDA_C_64F; }
  [[nodiscard]] cudaDataType real_type() const;
  /// As much of it as the type has.
  [[nodiscard]] Number fit(Number number) const { return is_complex() ? number : number.real(); }

  /// Equal to the precision of the type, relative to the largest element.
  [[nodiscard]] testing::AssertionResult near(const Table& actual, const Table& expected) const;
  [[nodiscard]] testing::AssertionResult near(Number actual, Number expected) const;

  cudaDataType type = CUDA_R_32F;
  cublasHandle_t handle = nullptr;
};

class EachType : public Cublas, public testing::WithParamInterface<cudaDataType> {
 protected:
  EachType() { type = GetParam(); }

  const Number alpha =
      GetParam() == CUDA_R_32F || GetParam() == CUDA_R_64F ? 0.75 : Number(0.75, -0.5);
  const Number beta =
      GetParam() == CUDA_R_32F || GetParam() == CUDA_R_64F ? -1.5 : Number(-1.5, 0.25);
};

}  // namespace weft::test

#define EXPECT_HOLDS(stored, expected) EXPECT_TRUE(near((stored).read(), expected))

/// Calls the one of four routines that suits the fixture's type.
#define CALL_ONE_OF(s, d, c, z, ...)                              \
  ASSERT_OK(type == CUDA_R_32F   ? cublas##s(handle, __VA_ARGS__) \
            : type == CUDA_R_64F ? cublas##d(handle, __VA_ARGS__) \
            : type == CUDA_C_32F ? cublas##c(handle, __VA_ARGS__) \
                                 : cublas##z(handle, __VA_ARGS__))
#define CALL_EITHER(real, complex, ...) \
  CALL_ONE_OF(S##real, D##real, C##complex, Z##complex, __VA_ARGS__)
#define CALL(name, ...) CALL_EITHER(name, name, __VA_ARGS__)
