#pragma once

#include "api/cuda/libraries/solver/call.hpp"
#include "math/solver/eigen.hpp"

namespace weft::cuda::solver {

/// Checks the arguments that all eigensolvers have, for the first of `count` problems.
template <class T>
math::solver::Eigenproblem<T> eigenproblem(const Call& call, cusolverEigMode_t jobz,
                                           cublasFillMode_t uplo, Index n, T* data, Index lda,
                                           Real<T>* w, Index count = 1) {
  constexpr Index largest = math::solver::largest_eigenproblem_with_vectors;
  const bool wants_vectors = call.wants_vectors(jobz);
  const Fill fill = call.fill(uplo);
  call.require_size(n, "n");
  require(!wants_vectors || n <= largest, not_supported,
          "n is {}, and the CPU finds eigenvectors only up to {}", n, largest);
  call.require_size(count, "batchSize");
  const Matrix<T> a = call.matrix(data, "A", n, n, lda, "lda", count);
  call.require_array(w, static_cast<double>(n * count), "W");
  return {a, fill, wants_vectors, w};
}

/// The same for the generic forms, whose `body` takes the problem of any type.
template <class Body>
void with_eigenproblem(const Call& call, cusolverEigMode_t jobz, cublasFillMode_t uplo, Index n,
                       cudaDataType a_type, void* a, Index lda, cudaDataType w_type, void* w,
                       cudaDataType compute_type, Index count, Body body) {
  call.with_type(a_type, [&]<class T>(T) {
    call.require_type<Real<T>>(w_type, "dataTypeW");
    call.require_type<T>(compute_type, "computeType");
    body(eigenproblem(call, jobz, uplo, n, static_cast<T*>(a), lda, static_cast<Real<T>*>(w),
                      count));
  });
}

}  // namespace weft::cuda::solver
