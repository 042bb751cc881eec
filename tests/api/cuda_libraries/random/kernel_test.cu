// The device API gives kernels what it gives host code, which device_api_test.cpp checks.

#include <curand_kernel.h>
#include <gtest/gtest.h>

#include <memory>

namespace {

constexpr int threads = 75;

struct Sample {
  unsigned long long whole[5];
  double reals[4];
};

/// Two cells, of which the first gives half of its part to the second.
struct Tables {
  unsigned narrow[32];
  unsigned long long wide[64];
  double thresholds[2] = {0.25, 1};
  unsigned aliases[2] = {1, 1};
  curandHistogramM2_st cells{.V = thresholds, .K = aliases};
  curandDistributionM2Shift_st range{.histogram = &cells, .shift = 5, .length = 2};
  curandDiscreteDistribution_st distribution{.M2 = &range, .method = CURAND_M2};
  Sample samples[threads];
};

template <class State>
__host__ __device__ void start(Tables&, unsigned id, State* state) {
  curand_init(1234, id * 0x10203ULL, id * 77, state);
}
__host__ __device__ void start(Tables& tables, unsigned id, curandStateSobol32* state) {
  curand_init(tables.narrow, id * 77, state);
}
__host__ __device__ void start(Tables& tables, unsigned id, curandStateScrambledSobol64* state) {
  curand_init(tables.wide, 0x123456789abcdef0, id * 77, state);
}

template <class State>
__host__ __device__ Sample sample(Tables& tables, unsigned id) {
  State state;
  start(tables, id, &state);
  Sample result{};
  // Threads part here, and again over lambda.
  for (unsigned draws = 0; draws <= id % 5; ++draws) result.whole[0] ^= curand(&state);
  result.reals[0] = curand_uniform(&state);
  result.reals[1] = curand_uniform_double(&state);
  result.reals[2] = curand_normal(&state);
  result.reals[3] = curand_log_normal_double(&state, 0, 1);
  result.whole[1] = curand_discrete(&state, &tables.distribution);
  result.whole[2] = curand_poisson(&state, id * id + 0.5);
  result.whole[3] = curand(&state);
  if constexpr (std::is_same_v<State, curandStatePhilox4_32_10>) {
    result.whole[4] = curand4(&state).w;
    result.reals[2] += curand_normal4(&state).z;
  }
  return result;
}

template <class State>
__global__ void take_samples(Tables* tables) {
  tables->samples[threadIdx.x] = sample<State>(*tables, threadIdx.x);
}

template <class State>
class InKernels : public testing::Test {};
using States = testing::Types<curandState, curandStateMRG32k3a, curandStatePhilox4_32_10,
                              curandStateSobol32, curandStateScrambledSobol64>;
TYPED_TEST_SUITE(InKernels, States);

TYPED_TEST(InKernels, EachThreadGetsWhatHostCodeDoes) {
  void* memory = nullptr;
  ASSERT_EQ(cudaMallocManaged(&memory, sizeof(Tables)), cudaSuccess);
  const std::unique_ptr<Tables, cudaError_t (*)(void*)> tables(new (memory) Tables, cudaFree);
  for (int bit = 0; bit < 64; ++bit) {
    tables->wide[bit] = 1ULL << (63 - bit);
    tables->narrow[bit / 2] = 1U << (31 - bit / 2);
  }
  take_samples<TypeParam><<<1, threads>>>(tables.get());
  ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  for (int id = 0; id < threads; ++id) {
    const Sample expected = sample<TypeParam>(*tables, id);
    const Sample& found = tables->samples[id];
    for (int index = 0; index < 5; ++index) {
      ASSERT_EQ(found.whole[index], expected.whole[index]) << id << ", " << index;
    }
    for (int index = 0; index < 4; ++index) {
      ASSERT_NEAR(found.reals[index], expected.reals[index], index == 2 ? 2e-6 : 1e-13) << id;
    }
  }
}

}  // namespace
