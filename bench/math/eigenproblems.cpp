// Batches of small Hermitian eigenproblems, with vectors: syevjBatched against a loop over LAPACK.
// Both sides first copy the batch, which they overwrite. The arguments are the orders, by
// default 8.

#include <cuda_runtime_api.h>
#include <cusolverDn.h>

#include <cmath>
#include <complex>
#include <random>
#include <tuple>
#include <vector>

#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
#include <lapacke.h>

#include "compare.hpp"

/// LAPACK's matrices are too small for threads, which would only cost it time.
extern "C" void openblas_set_num_threads(int count);

namespace {

using bench::check;

template <class T>
using Real = decltype(std::real(T{}));
template <class T>
constexpr bool is_complex = !std::is_same_v<T, Real<T>>;

template <class T, class... Routines>
auto for_type(Routines... routines) {
  return std::get<(is_complex<T> ? 2 : 0) + (sizeof(Real<T>) == 8 ? 1 : 0)>(
      std::tuple(routines...));
}

/// Passes std::complex for cuComplex.
template <class... Parameters, class... Arguments>
void call(cusolverStatus_t (*routine)(Parameters...), Arguments... arguments) {
  check(routine((Parameters)arguments...), "cuSOLVER");
}

template <class T>
T* allocate(std::size_t count) {
  void* memory = nullptr;
  check(cudaMallocManaged(&memory, count * sizeof(T), cudaMemAttachGlobal), "cudaMallocManaged");
  return static_cast<T*>(memory);
}

/// With its workspaces made once, and none of LAPACKE's checks.
template <class T>
class Lapack {
 public:
  explicit Lapack(int n)
      : n_(n), size_(4 * n * n + 128 * n), work_(size_), reals_(size_), integers_(size_) {}

  int syev(T* a, Real<T>* w) {
    const auto routine =
        for_type<T>(LAPACKE_ssyev_work, LAPACKE_dsyev_work, LAPACKE_cheev_work, LAPACKE_zheev_work);
    if constexpr (is_complex<T>) {
      return routine(LAPACK_COL_MAJOR, 'V', 'L', n_, a, n_, w, work_.data(), size_, reals_.data());
    } else {
      return routine(LAPACK_COL_MAJOR, 'V', 'L', n_, a, n_, w, work_.data(), size_);
    }
  }

  int syevd(T* a, Real<T>* w) {
    const auto routine = for_type<T>(LAPACKE_ssyevd_work, LAPACKE_dsyevd_work, LAPACKE_cheevd_work,
                                     LAPACKE_zheevd_work);
    if constexpr (is_complex<T>) {
      return routine(LAPACK_COL_MAJOR, 'V', 'L', n_, a, n_, w, work_.data(), size_, reals_.data(),
                     size_, integers_.data(), size_);
    } else {
      return routine(LAPACK_COL_MAJOR, 'V', 'L', n_, a, n_, w, work_.data(), size_,
                     integers_.data(), size_);
    }
  }

 private:
  int n_;
  int size_;
  std::vector<T> work_;
  std::vector<Real<T>> reals_;
  std::vector<int> integers_;
};

/// Vectors agree but for their phase, and only as closely as their eigenvalue stands apart.
template <class T>
bool agree(int n, const Real<T>* w, const T* v, const Real<T>* peer_w, const T* peer_v) {
  const Real<T> tolerance = 32 * n * std::numeric_limits<Real<T>>::epsilon();
  for (int j = 0; j < n; ++j) {
    std::complex<double> overlap = 0;
    for (int i = 0; i < n; ++i) {
      overlap +=
          std::conj(std::complex<double>(v[i + j * n])) * std::complex<double>(peer_v[i + j * n]);
    }
    if (!(std::abs(w[j] - peer_w[j]) < tolerance && std::abs(std::abs(overlap) - 1) < 1e-3)) {
      return false;
    }
  }
  return true;
}

template <class T>
void run(cusolverDnHandle_t handle, syevjInfo_t jacobi, const char* type, int n) {
  const int batch = std::max(131072 / (n * n), 16);
  std::vector<T> matrices(batch * n * n);
  std::mt19937 random(1);
  std::generate_n(reinterpret_cast<Real<T>*>(matrices.data()),
                  matrices.size() * (is_complex<T> ? 2 : 1),
                  [&] { return std::uniform_real_distribution<Real<T>>(-1, 1)(random); });

  T* const a = allocate<T>(matrices.size());
  Real<T>* const w = allocate<Real<T>>(batch * n);
  int* const infos = allocate<int>(batch);
  int lwork = 0;
  call(for_type<T>(cusolverDnSsyevjBatched_bufferSize, cusolverDnDsyevjBatched_bufferSize,
                   cusolverDnCheevjBatched_bufferSize, cusolverDnZheevjBatched_bufferSize),
       handle, CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER, n, a, n, w, &lwork, jacobi, batch);
  T* const work = allocate<T>(lwork);
  const auto weft = [&] {
    std::copy(matrices.begin(), matrices.end(), a);
    call(for_type<T>(cusolverDnSsyevjBatched, cusolverDnDsyevjBatched, cusolverDnCheevjBatched,
                     cusolverDnZheevjBatched),
         handle, CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER, n, a, n, w, work, lwork, infos,
         jacobi, batch);
    check(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
  };

  Lapack<T> lapack(n);
  std::vector<T> peer_a;
  std::vector<Real<T>> peer_w(batch * n);
  const auto loop_over = [&](auto routine) {
    return [&, routine] {
      peer_a = matrices;
      for (int k = 0; k < batch; ++k) {
        check((lapack.*routine)(&peer_a[k * n * n], &peer_w[k * n]), "LAPACK");
      }
    };
  };
  const auto syev = loop_over(&Lapack<T>::syev);
  const auto syevd = loop_over(&Lapack<T>::syevd);
  const bool syev_is_faster = bench::best_time(syev) < bench::best_time(syevd);

  bench::compare(std::to_string(batch) + " of " + std::to_string(n) + "x" + std::to_string(n) +
                     ", " + type + (syev_is_faster ? ", syev" : ", syevd"),
                 weft, syev_is_faster ? syev : syevd);
  for (int k = 0; k < batch; ++k) {
    check(infos[k], "a matrix of the batch");
    check(!agree(n, w + k * n, a + k * n * n, &peer_w[k * n], &peer_a[k * n * n]),
          "the comparison");
  }
  for (void* memory : std::initializer_list<void*>{a, w, infos, work}) {
    check(cudaFree(memory), "cudaFree");
  }
}

}  // namespace

int main(int count, char** arguments) {
  openblas_set_num_threads(1);
  cusolverDnHandle_t handle = nullptr;
  syevjInfo_t jacobi = nullptr;
  check(cusolverDnCreate(&handle), "cusolverDnCreate");
  check(cusolverDnCreateSyevjInfo(&jacobi), "cusolverDnCreateSyevjInfo");
  bench::print_heading("LAPACK");
  for (int index = 1; index < std::max(count, 2); ++index) {
    const int n = index < count ? std::max(std::atoi(arguments[index]), 1) : 8;
    run<float>(handle, jacobi, "float", n);
    run<double>(handle, jacobi, "double", n);
    run<std::complex<float>>(handle, jacobi, "complex float", n);
    run<std::complex<double>>(handle, jacobi, "complex double", n);
  }
  check(cusolverDnDestroySyevjInfo(jacobi), "cusolverDnDestroySyevjInfo");
  check(cusolverDnDestroy(handle), "cusolverDnDestroy");
}
