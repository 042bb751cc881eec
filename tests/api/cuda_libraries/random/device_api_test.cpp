// The device API in host code. kernel_test.cu shows that kernels get the same.

#include <Random123/philox.h>
#include <curand_kernel.h>

#include <limits>

#include "api/cuda_libraries/random/generator.hpp"
#include "api/cuda_libraries/random/statistics.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;

using Philox = curandStatePhilox4_32_10;

static_assert(sizeof(curandState) == 48 && sizeof(curandStateMRG32k3a) == 48 &&
              sizeof(Philox) == 64 && sizeof(curandStateSobol32) == 140 &&
              sizeof(curandStateScrambledSobol64) == 536);

template <class State>
State start(unsigned long long subsequence = 0, unsigned long long offset = 0) {
  State state;
  curand_init(0x123456789abc, subsequence, offset, &state);
  return state;
}

/// Enough to tell states apart.
template <class State>
std::vector<unsigned> next_few(State state) {
  std::vector<unsigned> bits(6);
  std::ranges::generate(bits, [&] { return curand(&state); });
  return bits;
}

template <class State>
std::vector<double> one_of_each() {
  auto state = start<State>(0x3dcba98765432, 0x0123456789abcdef);
  const auto real = [](auto value) { return static_cast<double>(value); };
  return {real(curand(&state)),
          (skipahead_sequence(12345, &state), real(curand(&state))),
          curand_uniform(&state),
          curand_uniform_double(&state),
          curand_normal(&state),
          curand_normal(&state),
          curand_normal_double(&state),
          curand_log_normal_double(&state, 1, 0.5),
          real(curand_poisson(&state, 20)),
          real(curand_poisson(&state, 1e6))};
}

void expect_known(const std::vector<double>& values, const std::vector<double>& known) {
  EXPECT_EQ(values[0], known[0]);
  EXPECT_EQ(values[1], known[1]);
  EXPECT_TRUE(agree(values, known, 5e-7));
}

TEST(DeviceApi, TheValuesAreThoseThatNvidiaGives) {
  expect_known(one_of_each<curandState>(),
               {3382503544, 2701995822, 0.578886271, 0.024316707, -0.198569417, -1.08342028,
                -0.143753073, 1.459343674, 14, 1000502});
  expect_known(one_of_each<curandStateMRG32k3a>(),
               {2276095454, 2385385553, 0.489893943, 0.378933121, -1.38605475, -0.621066511,
                -2.118636538, 2.750654658, 17, 998618});
  expect_known(one_of_each<Philox>(),
               {1214995408, 1055671239, 0.945035636, 0.406615019, -0.328247517, -0.277835071,
                0.568669843, 1.705371450, 25, 1000111});
}

TEST(DeviceApi, Mrg32k3aWithNoSeedIsLEcuyers) {
  curandStateMRG32k3a state;
  curand_init(0, 0, 0, &state);
  EXPECT_NEAR(curand_uniform_double(&state), 0.1270111220, 1e-9);
  // The start of the second stream of RngStreams.
  curand_init(0, 0, 0, &state);
  skipahead_sequence(1, &state);
  EXPECT_THAT(state.s1, ElementsAre(3692455944, 1366884236, 2968912127));
  EXPECT_THAT(state.s2, ElementsAre(335948734, 4161675175, 475798818));
}

TEST(DeviceApi, PhiloxIsRandom123sThroughEveryCarry) {
  auto state = start<Philox>(0xffffffff, ~0ULL);
  for (int quarter = 0; quarter < 3; ++quarter) {
    skipahead(~0ULL, &state);
  }
  for (const philox4x32_ctr_t& counter : {philox4x32_ctr_t{{~0U, ~0U, ~0U, 0}}, {{0, 0, 0, 1}}}) {
    const auto expected = philox4x32_R(10, counter, philox4x32_key_t{{0x56789abc, 0x1234}});
    const uint4 bits = curand4(&state);
    EXPECT_THAT(expected.v, ElementsAre(bits.x, bits.y, bits.z, bits.w));
    const auto& [x, y, z, w] = counter.v;
    EXPECT_EQ(curand_Philox4x32_10({x, y, z, w}, {0x56789abc, 0x1234}).w, bits.w);
  }
}

TEST(DeviceApi, PhiloxsWideFormsAreSeveralNarrowOnesAtAnyOffset) {
  for (unsigned offset = 0; offset < 4; ++offset) {
    auto wide = start<Philox>(0, offset);
    Philox narrow = wide;
    const auto expect = [](auto four, auto draw) {
      EXPECT_EQ((std::array{four.x, four.y, four.z, four.w}),
                (std::array{draw(), draw(), draw(), draw()}));
    };
    const auto double_of_two_words = [&] {
      const unsigned long long low = curand(&narrow);
      return (static_cast<double>(low ^ (0ULL + curand(&narrow)) << 21) + 0.5) * 0x1p-53;
    };
    expect(curand4(&wide), [&] { return curand(&narrow); });
    expect(curand_uniform4(&wide), [&] { return curand_uniform(&narrow); });
    expect(curand_uniform4_double(&wide), double_of_two_words);
    expect(curand_normal4(&wide), [&] { return curand_normal(&narrow); });
    expect(curand_normal4_double(&wide), [&] { return curand_normal_double(&narrow); });
    expect(curand_log_normal4(&wide, 1, 2), [&] { return curand_log_normal(&narrow, 1, 2); });
    expect(curand_log_normal4_double(&wide, 1, 2),
           [&] { return curand_log_normal_double(&narrow, 1, 2); });
    expect(curand_poisson4(&wide, 5), [&] { return curand_poisson(&narrow, 5); });
  }
}

TEST(DeviceApi, FourLargePoissonCountsLeaveTheSpareNormalValue) {
  auto state = start<Philox>();
  curand_normal_double(&state);
  Philox twin = state;
  EXPECT_EQ(curand_poisson4(&state, 1e6).x, std::round(1e6 + 1e3 * curand_normal4_double(&twin).x));
  EXPECT_EQ(curand_normal_double(&state), curand_normal_double(&twin));
}

template <class State>
class EveryState : public testing::Test {};
using States = testing::Types<curandState, curandStateMRG32k3a, Philox>;
TYPED_TEST_SUITE(EveryState, States);

TYPED_TEST(EveryState, APairIsTwoSingleValues) {
  auto wide = start<TypeParam>();
  auto narrow = wide;
  const auto expect = [](auto two, auto draw) {
    EXPECT_EQ((std::array{two.x, two.y}), (std::array{draw(), draw()}));
  };
  expect(curand_normal2(&wide), [&] { return curand_normal(&narrow); });
  expect(curand_normal2_double(&wide), [&] { return curand_normal_double(&narrow); });
  expect(curand_log_normal2(&wide, 1, 2), [&] { return curand_log_normal(&narrow, 1, 2); });
  expect(curand_log_normal2_double(&wide, 1, 2),
         [&] { return curand_log_normal_double(&narrow, 1, 2); });
}

// By induction from single draws, this checks the tables of jumps.
TYPED_TEST(EveryState, EachSkipIsTheSumOfShorterOnes) {
  constexpr bool is_mrg = std::is_same_v<TypeParam, curandStateMRG32k3a>;
  constexpr int subsequence_bits = is_mrg ? 76 : std::is_same_v<TypeParam, Philox> ? 66 : 67;
  auto state = start<TypeParam>();
  curand(&state);
  for (int shift = 0; shift < 64; shift += 4) {
    for (unsigned long long digit = 1; digit < 16; ++digit) {
      ASSERT_EQ(next_few(state), next_few(start<TypeParam>(0, digit << shift))) << shift;
      skipahead(1ULL << shift, &state);
    }
  }
  for (int draws = 2; draws < 1 << (subsequence_bits - 63); ++draws) {
    skipahead(1ULL << 63, &state);
  }
  for (int shift = 0; shift < 64; shift += 4) {
    for (unsigned long long digit = 1; digit < 16; ++digit) {
      ASSERT_EQ(next_few(state), next_few(start<TypeParam>(digit << shift))) << shift;
      if constexpr (is_mrg) {
        skipahead_subsequence(1ULL << shift, &state);
      } else {
        skipahead_sequence(1ULL << shift, &state);
      }
    }
  }
}

TYPED_TEST(EveryState, PoissonValuesHaveTheirDistribution) {
  auto state = start<TypeParam>();
  for (const double lambda : {0.2, 9.0, 64.0, 777.7, 4000.0, 50000.0}) {
    std::vector<unsigned> sample(10000);
    std::ranges::generate(sample, [&] { return curand_poisson(&state, lambda); });
    EXPECT_TRUE(is_poisson(sample, lambda));

    curandDiscreteDistribution_t distribution = nullptr;
    ASSERT_OK(curandCreatePoissonDistribution(lambda, &distribution));
    std::ranges::generate(sample, [&] { return curand_discrete(&state, distribution); });
    EXPECT_TRUE(is_poisson(sample, lambda));
    EXPECT_OK(curandDestroyDistribution(distribution));
  }
}

TYPED_TEST(EveryState, NoLambdaHangs) {
  auto state = start<TypeParam>();
  for (const double lambda : {0.0, -3.0, std::numeric_limits<double>::quiet_NaN()}) {
    EXPECT_EQ(curand_poisson(&state, lambda), 0);
  }
  for (const double lambda : {1e20, std::numeric_limits<double>::infinity()}) {
    EXPECT_EQ(curand_poisson(&state, lambda), ~0U);
  }
}

TEST(DeviceApi, BitsShapedByHandGiveWhatTheirStateDoes) {
  const auto fresh = start<curandState>();
  const std::vector<unsigned> bits = next_few(fresh);
  auto state = fresh;
  EXPECT_EQ(_curand_uniform_double_hq(bits[0], bits[1]), curand_uniform_double(&state));
  state = fresh;
  const float2 narrow = _curand_box_muller(bits[0], bits[1]);
  EXPECT_EQ(narrow.x, curand_normal(&state));
  EXPECT_EQ(narrow.y, curand_normal(&state));
  state = fresh;
  const double2 wide = _curand_box_muller_double(bits[0], bits[1], bits[2], bits[3]);
  EXPECT_EQ(wide.x, curand_normal_double(&state));
  EXPECT_EQ(wide.y, curand_normal_double(&state));
  EXPECT_NEAR(_curand_normal_icdf(3U << 30), 0.67448975, 1e-6);
  EXPECT_NEAR(_curand_normal_icdf_double(1ULL << 62), -0.67448975, 1e-8);
}

TEST(DeviceApi, TheExtremeBitsGiveUniformValuesAbove0AndUpTo1) {
  EXPECT_EQ(_curand_uniform(0U), 0x1p-33F);
  EXPECT_EQ(_curand_uniform(~0U), 1);
  EXPECT_EQ(_curand_uniform_double(0ULL), 0x1p-54);
  EXPECT_EQ(_curand_uniform_double(~0U), 1);
}

TEST(DeviceApi, TheGreatestBitsStayInsideADistributionsTable) {
  curandDiscreteDistribution_t distribution = nullptr;
  ASSERT_OK(curandCreatePoissonDistribution(10, &distribution));
  auto state = start<Philox>();
  state.output = {~0U, ~0U, 0, 0};
  const uint4 counts = curand_discrete4(&state, distribution);
  EXPECT_THAT((std::array{counts.x, counts.y, counts.z, counts.w}), ElementsAre(5, 5, 0, 0));
  EXPECT_OK(curandDestroyDistribution(distribution));
}

}  // namespace
}  // namespace weft::test
