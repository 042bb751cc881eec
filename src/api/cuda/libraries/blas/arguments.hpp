#pragma once

#include "api/cuda/libraries/blas/cublas.hpp"
#include "api/cuda/libraries/data_types.hpp"
#include "math/dense/operand.hpp"

/// Checks of the arguments that many routines share, which return them as the math layer's.
namespace weft::cuda::blas {

using library::name_of;
using math::Type;

dense::Op checked(cublasOperation_t op);
dense::Fill checked(cublasFillMode_t fill);
dense::Side checked(cublasSideMode_t side);
dense::Diagonal checked(cublasDiagType_t diagonal);

Type type_from(cudaDataType type);

void require_count(Index count, const char* name);
/// For the side of a matrix, which must also suit OpenBLAS.
void require_side(Index size, const char* name);
void require_stride(Index stride, Index length, const char* matrix);

/// One that is not used may be anywhere.
template <class T>
dense::Matrix<T> matrix(T* data, Index rows, Index columns, Index stride, const char* name,
                        bool is_used = true) {
  require_stride(stride, rows, name);
  if (is_used && rows > 0 && columns > 0) {
    require_array(data, (columns - 1.0) * stride + rows, name);
  }
  return {data, rows, columns, stride};
}

/// The same, given the shape that it has after `op`.
template <class T>
dense::Matrix<T> matrix(dense::Op op, T* data, Index rows, Index columns, Index stride,
                        const char* name, bool is_used) {
  return op == dense::Op::none ? matrix(data, rows, columns, stride, name, is_used)
                               : matrix(data, columns, rows, stride, name, is_used);
}

/// With a negative step, `data` is where the last element is.
template <class T>
dense::Vector<T> vector(T* data, Index size, Index step, const char* name, bool is_used = true) {
  if (!is_used || size <= 0) {
    return {data, std::max<Index>(size, 0), step};
  }
  const double elements = (size - 1.0) * std::abs(static_cast<double>(step)) + 1;
  require(elements < 0x1p58, invalid_value, "{} has {} steps of {}, which no memory holds", name,
          size, step);
  require_array(data, elements, name);
  return {step < 0 ? data - (size - 1) * step : data, size, step};
}

/// Level 1 allows a step of 0, and level 2 does not.
void require_step(Index step, const char* vector);

/// The matrices of a batch.
struct Series {
  /// If it is a list, its data is that of the pointers, which are read when the work runs.
  dense::Operand first;
  Index stride = 0;  ///< In elements.
  bool is_list = false;
  const char* name = "";

  /// Checks what can be checked at the call.
  void require_items(Index count) const;
  /// Checks the rest.
  dense::Operand operator[](Index item) const;
};

/// A list of matrices of one type.
template <class T>
class MatrixList {
 public:
  MatrixList(T* const* list, Index count, Index rows, Index columns, Index stride, const char* name,
             bool is_used = true)
      : list_(is_used ? list : nullptr),
        shape_(matrix<T>(nullptr, rows, columns, stride, name, false)),
        name_(name) {
    require_array(list, is_used ? count : 0, name);
  }

  dense::Matrix<T> operator[](Index item) const {
    return list_ != nullptr ? matrix(list_[item], shape_.rows, shape_.columns, shape_.stride, name_)
                            : shape_;
  }

 private:
  T* const* list_;
  dense::Matrix<T> shape_;
  const char* name_;
};

}  // namespace weft::cuda::blas
