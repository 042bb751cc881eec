#include <numeric>

#include "api/cuda/libraries/sparse/operands.hpp"
#include "api/cuda/libraries/sparse/steps.hpp"
#include "math/sparse/convert.hpp"

namespace weft::cuda::sparse {
namespace {

/// Between a sparse and a dense matrix, in either direction.
class Conversion {
 public:
  Conversion(cusparseHandle_t handle, SpMat::Handle from, DnMat::Handle to,
             cusparseSparseToDenseAlg_t algorithm)
      : Conversion(handle, from, to) {
    require_enumerator(algorithm, CUSPARSE_SPARSETODENSE_ALG_DEFAULT, "known algorithm");
  }

  Conversion(cusparseHandle_t handle, DnMat::Handle from, SpMat::Handle to,
             cusparseDenseToSparseAlg_t algorithm)
      : Conversion(handle, to, from) {
    require_enumerator(algorithm, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, "known algorithm");
  }

  void expand(void* /*buffer*/) const {
    require_arrays(sparse_.matrix);
    require_arrays(dense_, dense_name);
    sparse_.check_once(context_);
    library::enqueue(context_.stream, time(),
                     [from = sparse_.matrix, to = dense_] { to_dense(from, to); });
  }

  void count(void* /*buffer*/) const {
    SparseMatrix& to = sparse_.matrix;
    require_arrays(dense_, dense_name);
    if (to.is_compressed() && to.major.start != nullptr) {
      require_offsets(to);
    }
    library::run_now(context_.stream, time(), [&] { to.entries = count_entries(dense_, to); });
  }

  void compress(void* /*buffer*/) const {
    require_arrays(dense_, dense_name);
    require_arrays(sparse_.matrix);
    context_.run_checked(time(), [from = dense_, to = sparse_.matrix] { from_dense(from, to); });
  }

 private:
  static constexpr const char* dense_name = "the dense matrix";

  Conversion(cusparseHandle_t handle, SpMat::Handle sparse, DnMat::Handle dense)
      : context_(context_of(handle)),
        sparse_(unwrap<SpMat>(sparse)),
        dense_(unwrap<DnMat>(dense).matrix) {
    require_shape(dense_, sparse_.matrix.rows(), sparse_.matrix.columns(), dense_name);
    require_type(dense_.type, sparse_.matrix.type, dense_name);
    require_single(dense_, dense_name);
    require_single(sparse_.matrix, "the sparse matrix");
  }

  [[nodiscard]] math::Time time() const { return math::Time(1.0 * dense_.rows * dense_.columns); }

  const Context& context_;
  SpMat& sparse_;
  DenseBatch dense_;
};

/// Calls `move(sparse, dense)` in its turn.
template <class Move>
void move_elements(cusparseHandle_t handle, SpVec::Handle x, DnVec::Handle y, Move move) {
  const Context& context = context_of(handle);
  auto& descriptor = unwrap<SpVec>(x);
  const SparseBatch sparse = descriptor.matrix;
  const DenseBatch dense = unwrap<DnVec>(y).matrix;
  require(dense.rows >= sparse.rows(), invalid_value,
          "the dense vector has a size of {}, and the sparse one of {}", dense.rows, sparse.rows());
  require_type(dense.type, sparse.type, "the dense vector");
  require_arrays(sparse);
  require_arrays(dense, "the dense vector");
  descriptor.check_once(context);
  library::enqueue(context.stream, math::Time(sparse.entries), [=] { move(sparse, dense); });
}

void gather_elements(cusparseHandle_t handle, DnVec::Handle from, SpVec::Handle to) {
  move_elements(handle, to, from, [](auto& sparse, auto& dense) { gather(dense, sparse); });
}

void scatter_elements(cusparseHandle_t handle, SpVec::Handle from, DnVec::Handle to) {
  move_elements(handle, from, to, math::sparse::scatter);
}

/// The rows of a matrix in COO and in CSR.
struct Rows {
  Rows(const int* indices, const int* offsets, int entries, int rows, cusparseIndexBase_t base)
      : coo(make_pattern(Format::coo, rows, rows, entries, narrow(indices), narrow(indices), base)),
        csr(make_pattern(Format::csr, rows, rows, entries, narrow(offsets), {}, base)) {
    require_indices(coo);
    require_offsets(csr);
  }

  Pattern coo;
  Pattern csr;
};

void coo_to_csr(cusparseHandle_t handle, const int* indices, int entries, int count, int* offsets,
                cusparseIndexBase_t base) {
  const Context& context = context_of(handle);
  const Rows rows(indices, offsets, entries, count, base);
  context.run_checked(time_of(rows.coo), [=] { compress_rows(rows.coo, rows.csr.major); });
}

void csr_to_coo(cusparseHandle_t handle, const int* offsets, int entries, int count, int* indices,
                cusparseIndexBase_t base) {
  const Context& context = context_of(handle);
  const Rows rows(indices, offsets, entries, count, base);
  context.run_checked(time_of(rows.csr), [=] { expand_rows(rows.csr, rows.coo.major); });
}

class CsrToCsc {
 public:
  CsrToCsc(cusparseHandle_t handle, int rows, int columns, int entries, const void* csr_values,
           const int* csr_offsets, const int* csr_indices, void* csc_values, int* csc_offsets,
           int* csc_indices, cudaDataType type, cusparseAction_t action, cusparseIndexBase_t base,
           cusparseCsr2CscAlg_t algorithm)
      : context_(context_of(handle)),
        has_values_(action == CUSPARSE_ACTION_NUMERIC),
        from_{make_pattern(Format::csr, rows, columns, entries, narrow(csr_offsets),
                           narrow(csr_indices), base),
              const_cast<void*>(csr_values), type_from(type)},
        to_{make_pattern(Format::csc, rows, columns, entries, narrow(csc_offsets),
                         narrow(csc_indices), base),
            has_values_ ? csc_values : nullptr, from_.type} {
    require_enumerator(action, CUSPARSE_ACTION_NUMERIC, "valid action");
    require_enumerator(algorithm, CUSPARSE_CSR2CSC_ALG1, "known algorithm");
  }

  void run(void* /*buffer*/) const {
    for (const SparseMatrix& matrix : {from_, to_}) {
      if (has_values_) {
        require_arrays({matrix});
      } else {
        require_indices(matrix);
      }
    }
    context_.run_checked(time_of(from_) * 8, [from = from_, to = to_] { recompress(from, to); });
  }

 private:
  const Context& context_;
  bool has_values_;
  SparseMatrix from_;
  SparseMatrix to_;
};

void write_identity(cusparseHandle_t handle, int size, int* permutation) {
  const Context& context = context_of(handle);
  require_size(size, "the size");
  library::require_array(permutation, size, "the permutation");
  library::enqueue(context.stream, math::time_of_bytes(4.0 * size),
                   [=] { std::iota(permutation, permutation + size, 0); });
}

void sort(const Context& context, const Pattern& pattern, int* permutation) {
  require_indices(pattern);
  if (permutation != nullptr) {
    library::require_array(permutation, pattern.entries, "the permutation");
  }
  context.run_checked(time_of(pattern) * 16, [=] { sort_entries(pattern, permutation); });
}

template <Format Layout>
void sort_compressed(cusparseHandle_t handle, int rows, int columns, int entries,
                     cusparseMatDescr_t properties, const int* offsets, int* indices,
                     int* permutation, void* /*buffer*/) {
  sort(context_of(handle),
       make_pattern(Layout, rows, columns, entries, narrow(offsets), narrow(indices),
                    base_of_general(properties)),
       permutation);
}

/// COO is sorted whatever its base is.
void sort_by_row(cusparseHandle_t handle, int rows, int columns, int entries, int* row_indices,
                 int* column_indices, int* permutation, void* /*buffer*/) {
  sort(context_of(handle),
       make_pattern(Format::coo, rows, columns, entries, narrow(row_indices),
                    narrow(column_indices), CUSPARSE_INDEX_BASE_ZERO),
       permutation);
}

void sort_by_column(cusparseHandle_t handle, int rows, int columns, int entries, int* row_indices,
                    int* column_indices, int* permutation, void* buffer) {
  sort_by_row(handle, rows, columns, entries, column_indices, row_indices, permutation, buffer);
}

void size_sort(cusparseHandle_t handle, int rows, int columns, int entries, const int* /*major*/,
               const int* /*minor*/, std::size_t* bytes) {
  context_of(handle);
  make_pattern(Format::coo, rows, columns, entries, {}, {}, CUSPARSE_INDEX_BASE_ZERO);
  out(bytes, "the place for the size") = buffer_bytes;
}

}  // namespace

WEFT_SPARSE_SIZE(cusparseSparseToDense_bufferSize, 5, Conversion)
WEFT_SPARSE_STEP(cusparseSparseToDense, 5, &Conversion::expand)
WEFT_SPARSE_SIZE(cusparseDenseToSparse_bufferSize, 5, Conversion)
WEFT_SPARSE_STEP(cusparseDenseToSparse_analysis, 5, &Conversion::count)
WEFT_SPARSE_STEP(cusparseDenseToSparse_convert, 5, &Conversion::compress)
WEFT_SPARSE(work, cusparseGather, 3, gather_elements)
WEFT_SPARSE(work, cusparseScatter, 3, scatter_elements)

WEFT_SPARSE(work, cusparseXcoo2csr, 6, coo_to_csr)
WEFT_SPARSE(work, cusparseXcsr2coo, 6, csr_to_coo)
WEFT_SPARSE_SIZE(cusparseCsr2cscEx2_bufferSize, 15, CsrToCsc)
WEFT_SPARSE_STEP(cusparseCsr2cscEx2, 15, &CsrToCsc::run)

WEFT_SPARSE(work, cusparseCreateIdentityPermutation, 3, write_identity)
WEFT_SPARSE(host, cusparseXcoosort_bufferSizeExt, 7, size_sort)
WEFT_SPARSE(host, cusparseXcsrsort_bufferSizeExt, 7, size_sort)
WEFT_SPARSE(host, cusparseXcscsort_bufferSizeExt, 7, size_sort)
WEFT_SPARSE(work, cusparseXcoosortByRow, 8, sort_by_row)
WEFT_SPARSE(work, cusparseXcoosortByColumn, 8, sort_by_column)
WEFT_SPARSE(work, cusparseXcsrsort, 9, sort_compressed<Format::csr>)
WEFT_SPARSE(work, cusparseXcscsort, 9, sort_compressed<Format::csc>)

}  // namespace weft::cuda::sparse
