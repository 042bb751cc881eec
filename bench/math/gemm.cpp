// cuBLAS's GEMM against OpenBLAS called directly, with its own threads.

#include <cblas.h>
#include <cublas_v2.h>
#include <cuda_runtime_api.h>

#include <cmath>
#include <random>

#include "compare.hpp"

namespace {

struct Shape {
  int m;
  int n;
  int k;
  bool transposes_a = false;
};

/// Both sides use the same memory, so that neither has better pages.
template <class T>
class Array {
 public:
  explicit Array(int size) {
    bench::check(cudaMallocManaged(reinterpret_cast<void**>(&values_), size * sizeof(T),
                                   cudaMemAttachGlobal),
                 "cudaMallocManaged");
    std::mt19937 random(size);
    std::uniform_real_distribution<T> value(-1, 1);
    std::generate_n(values_, size, [&] { return value(random); });
  }
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;
  ~Array() { cudaFree(values_); }

  operator T*() const { return values_; }

 private:
  T* values_ = nullptr;
};

template <class T>
void run(cublasHandle_t handle, const char* name, auto cublas_gemm, auto cblas_gemm, Shape shape) {
  const int m = shape.m;
  const int n = shape.n;
  const int k = shape.k;
  const int lda = shape.transposes_a ? k : m;
  const Array<T> a(m * k);
  const Array<T> b(k * n);
  const Array<T> ours(m * n);
  const Array<T> theirs(m * n);
  const T one = 1;
  const T zero = 0;
  bench::compare(
      std::string(name) + (shape.transposes_a ? " TN " : " NN ") + std::to_string(m) + " x " +
          std::to_string(n) + " x " + std::to_string(k),
      [&] {
        bench::check(cublas_gemm(handle, shape.transposes_a ? CUBLAS_OP_T : CUBLAS_OP_N,
                                 CUBLAS_OP_N, m, n, k, &one, a, lda, b, k, &zero, ours, m),
                     name);
        bench::check(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
      },
      [&] {
        cblas_gemm(CblasColMajor, shape.transposes_a ? CblasTrans : CblasNoTrans, CblasNoTrans, m,
                   n, k, one, a, lda, b, k, zero, theirs, m);
      });
  const T tolerance = 8 * k * std::numeric_limits<T>::epsilon();
  const auto agree = [&](T x, T y) { return std::abs(x - y) <= tolerance; };
  bench::check(!std::equal(&ours[0], &ours[m * n], &theirs[0], agree), "the comparison");
}

}  // namespace

int main() {
  cublasHandle_t handle = nullptr;
  bench::check(cublasCreate(&handle), "cublasCreate");
  std::printf("OpenBLAS has %d threads, and its %s kernels.\n", openblas_get_num_threads(),
              openblas_get_corename());
  bench::print_heading("OpenBLAS");
  for (const Shape shape : {Shape{128, 128, 128},
                            {256, 256, 256},
                            {1024, 1024, 1024},
                            {1536, 1536, 1536},
                            {3072, 512, 768, true},
                            {4096, 32, 1024},
                            {64, 64, 16384, true}}) {
    run<float>(handle, "sgemm", cublasSgemm, cblas_sgemm, shape);
    run<double>(handle, "dgemm", cublasDgemm, cblas_dgemm, shape);
  }
  bench::check(cublasDestroy(handle), "cublasDestroy");
}
