// The routines on vectors that take their types as arguments.

#include "api/cuda/libraries/blas/level1.hpp"

namespace weft::cuda::blas {
namespace {

using dense::Extreme;
using math::Wide;

/// The type of a part of T.
template <class T>
using Part = std::conditional_t<math::Complex<T>, dense::Real<Wide<T>>, T>;

/// Calls `visit` with the address as that of a `type`, which must be one of two.
template <class One, class Other, class Void, class Visit>
void with_either(Void* address, cudaDataType type, const char* name, const Visit& visit) {
  const auto visit_as = [&]<class T>(T) {
    visit(static_cast<std::conditional_t<std::is_const_v<Void>, const T, T>*>(address));
  };
  const Type given = type_from(type);
  if (given == math::type_of<One>) {
    return visit_as(One{});
  }
  require(given == math::type_of<Other>, not_supported, "{} is {}, and with this x must be {}",
          name, name_of(given), name_of(math::type_of<One>));
  visit_as(Other{});
}

/// Calls `visit` with a value of the type that the vectors share.
template <class Visit>
void with_vectors(cudaDataType x_type, cudaDataType y_type, const Visit& visit) {
  const Type type = type_from(x_type);
  require(x_type == y_type, not_supported, "x is {} and y is {}, and they must be the same",
          name_of(type), name_of(type_from(y_type)));
  with_type(type, [&]<class T>(T value) {
    if constexpr (std::is_integral_v<T>) {
      refuse(not_supported, "x is {}, and must be of floating point", name_of(type));
    } else {
      visit(value);
    }
  });
}

template <class Visit>
void with_vectors(cudaDataType x_type, cudaDataType y_type, cudaDataType execution,
                  const Visit& visit) {
  with_vectors(x_type, y_type, [&]<class T>(T value) {
    with_either<Wide<T>, Part<Wide<T>>, void>(nullptr, execution, "the execution type",
                                              [](auto*) {});
    visit(value);
  });
}

template <Extreme Wanted, class Result>
void find_extreme_ex(cublasHandle_t handle, Index n, const void* x, cudaDataType type, Index incx,
                     Result* result) {
  with_vectors(type, type, [&]<class T>(T) {
    find_extreme<Wanted>(handle, n, static_cast<const T*>(x), incx, result);
  });
}

template <bool IsNorm>
void measure_ex(cublasHandle_t handle, Index n, const void* x, cudaDataType type, Index incx,
                void* result, cudaDataType result_type, cudaDataType execution) {
  with_vectors(type, type, execution, [&]<class T>(T) {
    with_either<Part<T>, Part<Wide<T>>>(result, result_type, "the result", [&]<class R>(R* to) {
      (IsNorm ? nrm2<T, R> : asum<T, R>)(handle, n, static_cast<const T*>(x), incx, to);
    });
  });
}

template <bool ConjugatesX>
void dot_ex(cublasHandle_t handle, Index n, const void* x, cudaDataType x_type, Index incx,
            const void* y, cudaDataType y_type, Index incy, void* result, cudaDataType result_type,
            cudaDataType execution) {
  with_vectors(x_type, y_type, execution, [&]<class T>(T) {
    with_either<T, Wide<T>>(result, result_type, "the result", [&](auto* to) {
      dot<ConjugatesX>(handle, n, static_cast<const T*>(x), incx, static_cast<const T*>(y), incy,
                       to);
    });
  });
}

void axpy_ex(cublasHandle_t handle, Index n, const void* alpha, cudaDataType alpha_type,
             const void* x, cudaDataType x_type, Index incx, void* y, cudaDataType y_type,
             Index incy, cudaDataType execution) {
  with_vectors(x_type, y_type, execution, [&]<class T>(T) {
    with_either<Wide<T>, Wide<T>>(alpha, alpha_type, "alpha", [&](auto* factor) {
      axpy(handle, n, factor, static_cast<const T*>(x), incx, static_cast<T*>(y), incy);
    });
  });
}

void scal_ex(cublasHandle_t handle, Index n, const void* alpha, cudaDataType alpha_type, void* x,
             cudaDataType type, Index incx, cudaDataType execution) {
  with_vectors(type, type, execution, [&]<class T>(T) {
    with_either<Wide<T>, Part<Wide<T>>>(alpha, alpha_type, "alpha", [&](auto* factor) {
      scal(handle, n, factor, static_cast<T*>(x), incx);
    });
  });
}

void copy_ex(cublasHandle_t handle, Index n, const void* x, cudaDataType x_type, Index incx,
             void* y, cudaDataType y_type, Index incy) {
  with_vectors(x_type, y_type, [&]<class T>(T) {
    copy(handle, n, static_cast<const T*>(x), incx, static_cast<T*>(y), incy);
  });
}

void swap_ex(cublasHandle_t handle, Index n, void* x, cudaDataType x_type, Index incx, void* y,
             cudaDataType y_type, Index incy) {
  with_vectors(x_type, y_type, [&]<class T>(T) {
    exchange(handle, n, static_cast<T*>(x), incx, static_cast<T*>(y), incy);
  });
}

void rot_ex(cublasHandle_t handle, Index n, void* x, cudaDataType x_type, Index incx, void* y,
            cudaDataType y_type, Index incy, const void* c, const void* s, cudaDataType cs_type,
            cudaDataType execution) {
  with_vectors(x_type, y_type, execution, [&]<class T>(T) {
    with_either<T, Part<T>>(s, cs_type, "s", [&](auto* sine) {
      rot(handle, n, static_cast<T*>(x), incx, static_cast<T*>(y), incy,
          static_cast<const Part<T>*>(c), sine);
    });
  });
}

}  // namespace

WEFT_ENTRY(Cublas, work, cublasIamaxEx, 6, find_extreme_ex<Extreme::largest, int>)
WEFT_ENTRY(Cublas, work, cublasIamaxEx_64, 6, find_extreme_ex<Extreme::largest, Index>)
WEFT_ENTRY(Cublas, work, cublasIaminEx, 6, find_extreme_ex<Extreme::smallest, int>)
WEFT_ENTRY(Cublas, work, cublasIaminEx_64, 6, find_extreme_ex<Extreme::smallest, Index>)
WEFT_BLAS(AsumEx, 8, measure_ex<false>)
WEFT_BLAS(Nrm2Ex, 8, measure_ex<true>)
WEFT_BLAS(DotEx, 11, dot_ex<false>)
WEFT_BLAS(DotcEx, 11, dot_ex<true>)
WEFT_BLAS(AxpyEx, 11, axpy_ex)
WEFT_BLAS(ScalEx, 8, scal_ex)
WEFT_BLAS(CopyEx, 8, copy_ex)
WEFT_BLAS(SwapEx, 8, swap_ex)
WEFT_BLAS(RotEx, 12, rot_ex)

}  // namespace weft::cuda::blas
