#include "api/nvrtc/fixture.hpp"

namespace weft::test {
namespace {

TEST(Nvrtc, CurandsDeviceApiBuildsInTheOldestDialect) {
  const RtcProgram program(R"(
    #include <curand_kernel.h>
    #include <curand_mtgp32_kernel.h>
    __global__ void k(float* values, curandStatePhilox4_32_10* philox, curandStateSobol64* sobol) {
      curandState state;
      curand_init(1, threadIdx.x, 0, &state);
      skipahead<curandStateSobol64*>(threadIdx.x, sobol);
      values[threadIdx.x] = curand_log_normal(&state, 0, 1) + curand_poisson(&state, *values) +
                            curand_normal4_double(philox).w + curand_normal(sobol);
    })");
  EXPECT_TRUE(program.builds({"-std=c++11"}));
}

}  // namespace
}  // namespace weft::test
