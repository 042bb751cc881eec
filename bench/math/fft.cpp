// cuFFT against FFTW on as many threads. With --measure FFTW's planner times its choices, where
// otherwise it estimates, as it does for Weft. Any other argument picks the cases that contain it.
#include <cuda_runtime_api.h>
#include <cufftXt.h>
#include <fftw3.h>

#include <cmath>
#include <cstring>
#include <memory>
#include <random>
#include <string_view>
#include <vector>

#include "compare.hpp"

namespace {

struct Case {
  cufftType type;
  std::vector<int> lengths;
  int batch = 1;
  bool is_in_place = false;

  [[nodiscard]] bool is_double() const { return type >= CUFFT_Z2Z; }
  [[nodiscard]] bool is_from_real() const { return type == CUFFT_R2C || type == CUFFT_D2Z; }
  [[nodiscard]] bool is_to_real() const { return type == CUFFT_C2R || type == CUFFT_Z2D; }

  /// Of one item of the batch.
  [[nodiscard]] int elements(bool is_halved) const {
    int count = is_halved ? lengths.back() / 2 + 1 : lengths.back();
    for (std::size_t axis = 0; axis + 1 < lengths.size(); ++axis) {
      count *= lengths[axis];
    }
    return count;
  }

  [[nodiscard]] std::string name() const {
    std::string text = is_double() ? (is_from_real() ? "D2Z"
                                      : is_to_real() ? "Z2D"
                                                     : "Z2Z")
                                   : (is_from_real() ? "R2C"
                                      : is_to_real() ? "C2R"
                                                     : "C2C");
    for (std::size_t axis = 0; axis < lengths.size(); ++axis) {
      text += (axis == 0 ? " " : "x") + std::to_string(lengths[axis]);
    }
    return text + (batch > 1 ? ", batch " + std::to_string(batch) : "") +
           (is_in_place ? ", in place" : "");
  }
};

#define FFTW_PEER(Real, prefix)                                                                 \
  std::function<void()> plan_peer(const Case& given, Real* in, Real* out, unsigned effort) {    \
    auto* const complex_in = reinterpret_cast<prefix##_complex*>(in);                           \
    auto* const complex_out = reinterpret_cast<prefix##_complex*>(out);                         \
    const auto plan = [&](auto planner, auto* from, auto* to, auto... sign) {                   \
      return planner(given.lengths.size(), given.lengths.data(), given.batch, from, nullptr, 1, \
                     given.elements(given.is_to_real()), to, nullptr, 1,                        \
                     given.elements(given.is_from_real()), sign..., effort);                    \
    };                                                                                          \
    const std::shared_ptr<prefix##_plan_s> made(                                                \
        given.is_from_real() ? plan(prefix##_plan_many_dft_r2c, in, complex_out)                \
        : given.is_to_real()                                                                    \
            ? plan(prefix##_plan_many_dft_c2r, complex_in, out)                                 \
            : plan(prefix##_plan_many_dft, complex_in, complex_out, FFTW_FORWARD),              \
        prefix##_destroy_plan);                                                                 \
    prefix##_forget_wisdom(); /* Weft shares the planner, and must not profit from this. */     \
    return [made] { prefix##_execute(made.get()); };                                            \
  }

FFTW_PEER(float, fftwf)
FFTW_PEER(double, fftw)

void set_fftw_threads(int threads) {
  fftw_plan_with_nthreads(threads);
  fftwf_plan_with_nthreads(threads);
}

template <class Real>
std::shared_ptr<Real[]> allocate(std::size_t count) {
  void* array = nullptr;
  bench::check(cudaMallocManaged(&array, count * sizeof(Real), cudaMemAttachGlobal),
               "cudaMallocManaged");
  return {static_cast<Real*>(array), cudaFree};
}

/// Both sides work on the same arrays.
template <class Real>
void run(Case given, int threads, unsigned effort) {
  const auto reals = [&](bool is_real, bool is_halved) {
    return std::size_t{is_real ? 1U : 2U} * given.elements(is_halved) * given.batch;
  };
  const std::size_t inputs = reals(given.is_from_real(), given.is_to_real());
  const std::size_t outputs = reals(given.is_to_real(), given.is_from_real());
  const auto in = allocate<Real>(inputs);
  const auto out = given.is_in_place ? in : allocate<Real>(outputs);

  set_fftw_threads(threads);
  const auto peer = plan_peer(given, in.get(), out.get(), effort);
  set_fftw_threads(1);
  cufftHandle plan = 0;
  bench::check(cufftPlanMany(&plan, given.lengths.size(), given.lengths.data(), nullptr, 1, 0,
                             nullptr, 1, 0, given.type, given.batch),
               "cufftPlanMany");
  const auto weft = [&] {
    bench::check(cufftXtExec(plan, in.get(), out.get(), CUFFT_FORWARD), "cufftXtExec");
    bench::check(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
  };

  const auto answer = [&](const std::function<void()>& side) {
    std::minstd_rand random;
    std::generate_n(in.get(), inputs,
                    [&] { return std::uniform_real_distribution<Real>(-1, 1)(random); });
    side();
    return std::vector<Real>(out.get(), out.get() + outputs);
  };
  const double tolerance =
      100 * std::numeric_limits<Real>::epsilon() * std::sqrt(given.elements(false));
  const bool agree = std::ranges::equal(answer(weft), answer(peer), [&](Real ours, Real theirs) {
    return std::abs(ours - theirs) <= tolerance;
  });
  bench::check(agree ? 0 : 1, "the comparison of the answers");

  // Any other input would overflow as it is transformed again and again.
  std::memset(in.get(), 0, inputs * sizeof(Real));
  bench::compare(given.name(), weft, peer);
  bench::check(cufftDestroy(plan), "cufftDestroy");
}

}  // namespace

int main(int count, char** arguments) {
  unsigned effort = FFTW_ESTIMATE;
  std::vector<std::string_view> filters(arguments + 1, arguments + count);
  if (std::erase(filters, "--measure") != 0) {
    effort = FFTW_MEASURE;
  }
  int threads = 0;
  bench::check(cudaDeviceGetAttribute(&threads, cudaDevAttrMultiProcessorCount, 0),
               "cudaDeviceGetAttribute");
  fftw_init_threads();
  fftwf_init_threads();

  const std::vector<Case> cases{
      {CUFFT_C2C, {64}, 16384},
      {CUFFT_C2C, {1024}, 1024},
      {CUFFT_Z2Z, {1000}, 512, true},
      {CUFFT_R2C, {4096}, 512},
      {CUFFT_C2C, {1 << 16}},
      {CUFFT_C2C, {100000}},
      {CUFFT_C2C, {1 << 20}},
      {CUFFT_Z2Z, {1000000}, 1, true},
      {CUFFT_R2C, {1 << 21}},
      {CUFFT_C2C, {65537}},
      {CUFFT_Z2Z, {1000003}},
      {CUFFT_C2C, {32, 32}, 1024},
      {CUFFT_C2C, {1024, 1024}},
      {CUFFT_Z2Z, {600, 600}, 1, true},
      {CUFFT_R2C, {1080, 1920}},
      {CUFFT_C2R, {1024, 1024}},
      {CUFFT_C2C, {128, 128, 128}, 1, true},
      {CUFFT_D2Z, {100, 100, 100}},
  };
  bench::print_heading(effort == FFTW_MEASURE ? "FFTW_MEASURE" : "FFTW_ESTIMATE");
  for (const Case& given : cases) {
    const auto matches = [&](std::string_view filter) {
      return given.name().find(filter) != std::string::npos;
    };
    if (filters.empty() || std::ranges::any_of(filters, matches)) {
      (given.is_double() ? run<double> : run<float>)(given, threads, effort);
    }
  }
}
