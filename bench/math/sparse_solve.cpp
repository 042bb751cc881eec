// cusparseSpSV_solve against Eigen's triangular solve, in whichever storage order is faster.
// Run it with WEFT_CPU_THREADS=1, and then with more.

#include <cusparse.h>

#include <Eigen/SparseCore>
#include <array>
#include <vector>

#include "compare.hpp"

namespace {

using bench::check;
using Csr = Eigen::SparseMatrix<double, Eigen::RowMajor>;
using Csc = Eigen::SparseMatrix<double, Eigen::ColMajor>;

/// The lower triangle of the Laplacian on a grid, numbered line by line.
Csr laplacian(std::array<int, 3> sides) {
  const std::array strides{1, sides[0], sides[0] * sides[1]};
  const int size = strides[2] * sides[2];
  Csr matrix(size, size);
  for (int row = 0; row < size; ++row) {
    matrix.startVec(row);
    for (int axis = 2; axis >= 0; --axis) {
      if (row / strides[axis] % sides[axis] > 0) {
        matrix.insertBack(row, row - strides[axis]) = -1;
      }
    }
    matrix.insertBack(row, row) = 6;
  }
  matrix.finalize();
  return matrix;
}

template <class T>
class DeviceCopy {
 public:
  DeviceCopy(const T* values, std::size_t count) {
    check(cudaMalloc(&start_, count * sizeof(T)), "cudaMalloc");
    check(cudaMemcpy(start_, values, count * sizeof(T), cudaMemcpyHostToDevice), "cudaMemcpy");
  }
  DeviceCopy(const DeviceCopy&) = delete;
  ~DeviceCopy() { cudaFree(start_); }

  void* get() const { return start_; }

 private:
  void* start_ = nullptr;
};

/// Solves with the lower triangle, or for Eigen::Upper with its transpose.
template <Eigen::UpLoType Mode>
void compare(cusparseHandle_t handle, const std::string& name, const Csr& lower) {
  const Eigen::Index size = lower.rows();
  const Eigen::VectorXd right = Eigen::VectorXd::Random(size);
  const DeviceCopy offsets(lower.outerIndexPtr(), size + 1);
  const DeviceCopy columns(lower.innerIndexPtr(), lower.nonZeros());
  const DeviceCopy values(lower.valuePtr(), lower.nonZeros());
  const DeviceCopy from(right.data(), size);
  const DeviceCopy to(right.data(), size);

  cusparseSpMatDescr_t a;
  cusparseDnVecDescr_t x, y;
  cusparseSpSVDescr_t analysis;
  check(cusparseCreateCsr(&a, size, size, lower.nonZeros(), offsets.get(), columns.get(),
                          values.get(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                          CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F),
        "cusparseCreateCsr");
  check(cusparseCreateDnVec(&x, size, from.get(), CUDA_R_64F), "cusparseCreateDnVec");
  check(cusparseCreateDnVec(&y, size, to.get(), CUDA_R_64F), "cusparseCreateDnVec");
  check(cusparseSpSV_createDescr(&analysis), "cusparseSpSV_createDescr");
  const auto step = [&](auto function, auto... rest) {
    const double one = 1;
    const auto operation =
        Mode == Eigen::Lower ? CUSPARSE_OPERATION_NON_TRANSPOSE : CUSPARSE_OPERATION_TRANSPOSE;
    check(function(handle, operation, &one, a, x, y, CUDA_R_64F, CUSPARSE_SPSV_ALG_DEFAULT,
                   analysis, rest...),
          "a step of SpSV");
    check(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
  };
  std::size_t bytes = 0;
  step(cusparseSpSV_bufferSize, &bytes);
  const DeviceCopy buffer(std::vector<char>(bytes).data(), bytes);
  const auto start = std::chrono::steady_clock::now();
  step(cusparseSpSV_analysis, buffer.get());
  const auto analysis_time = std::chrono::steady_clock::now() - start;

  const Csr by_rows = Mode == Eigen::Lower ? lower : Csr(lower.transpose());
  const Csc by_columns = by_rows;
  Eigen::VectorXd expected(size);
  const std::function<void()> row_solve = [&] {
    expected = by_rows.triangularView<Mode>().solve(right);
  };
  const std::function<void()> column_solve = [&] {
    expected = by_columns.triangularView<Mode>().solve(right);
  };
  bench::compare(
      name + ", analysed in " + std::to_string(analysis_time / std::chrono::milliseconds(1)) +
          " ms",
      [&] { step(cusparseSpSV_solve); },
      bench::best_time(row_solve) < bench::best_time(column_solve) ? row_solve : column_solve);

  Eigen::VectorXd solution(size);
  check(cudaMemcpy(solution.data(), to.get(), size * sizeof(double), cudaMemcpyDeviceToHost),
        "cudaMemcpy");
  check(!solution.isApprox(expected, 1e-13), "the comparison with Eigen");
  cusparseSpSV_destroyDescr(analysis);
  cusparseDestroyDnVec(y);
  cusparseDestroyDnVec(x);
  cusparseDestroySpMat(a);
}

}  // namespace

int main() {
  cusparseHandle_t handle;
  check(cusparseCreate(&handle), "cusparseCreate");
  bench::print_heading("Eigen");
  for (const int side : {32, 64, 128}) {
    compare<Eigen::Lower>(handle, std::to_string(side) + "^3 grid", laplacian({side, side, side}));
  }
  compare<Eigen::Upper>(handle, "100^3 grid, transposed", laplacian({100, 100, 100}));
  compare<Eigen::Lower>(handle, "1000^2 grid", laplacian({1000, 1000, 1}));
  compare<Eigen::Lower>(handle, "Chain of 10^6 rows", laplacian({1000000, 1, 1}));
  cusparseDestroy(handle);
}
