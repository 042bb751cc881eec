#pragma once

#include "math/parallel.hpp"
#include "math/sparse/matrix.hpp"

/// Products of sparse and dense matrices. Each sum is made by one thread, in the order of storage,
/// so results do not depend on the number of threads.
namespace weft::math::sparse {

/// Of a product in which each entry meets `width` elements.
Time time_of_product(const Pattern& pattern, std::int64_t width);

/// C = alpha A B + beta C, worked out in the type `compute`.
void multiply(Type compute, Number alpha, const SparseMatrix& a, const DenseMatrix& b, Number beta,
              const DenseMatrix& c);

/// The same for dense A and B, only where C, which is CSR, has entries.
void multiply_sampled(Type compute, Number alpha, const DenseMatrix& a, const DenseMatrix& b,
                      Number beta, const SparseMatrix& c);

}  // namespace weft::math::sparse
