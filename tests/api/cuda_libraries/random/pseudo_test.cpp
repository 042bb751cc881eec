#include <Random123/philox.h>
#include <curand_kernel.h>

#include <limits>
#include <numbers>

#include "api/cuda_libraries/random/generator.hpp"
#include "api/cuda_libraries/random/statistics.hpp"

namespace weft::test {
namespace {

using testing::Each;
using testing::ElementsAre;

using Pseudorandom = CudaLibrary;

constexpr auto xorwow = CURAND_RNG_PSEUDO_XORWOW;
constexpr auto mrg = CURAND_RNG_PSEUDO_MRG32K3A;
constexpr auto philox = CURAND_RNG_PSEUDO_PHILOX4_32_10;

TEST_F(Pseudorandom, TheIntegersAreThoseThatNvidiaGives) {
  const auto far_on = [](curandRngType_t type, curandOrdering_t ordering) {
    return Generator({type, ordering, 0x123456789abc, 1'000'000'000'000'001}).bits(3);
  };
  EXPECT_THAT(Generator({CURAND_RNG_PSEUDO_DEFAULT}).bits(2), ElementsAre(3179217846, 3955638199));
  EXPECT_THAT(Generator({mrg}).bits(2), ElementsAre(545508615, 341016064));
  EXPECT_THAT(far_on(xorwow, CURAND_ORDERING_PSEUDO_SEEDED),
              ElementsAre(2221667020, 807753748, 872219509));
  EXPECT_THAT(far_on(mrg, CURAND_ORDERING_PSEUDO_LEGACY),
              ElementsAre(467375488, 857954733, 4275446524));
  for (const auto ordering : {CURAND_ORDERING_PSEUDO_DEFAULT, CURAND_ORDERING_PSEUDO_BEST}) {
    EXPECT_THAT(far_on(xorwow, ordering), ElementsAre(2746980360, 770906051, 641414610));
    EXPECT_THAT(far_on(mrg, ordering), ElementsAre(1423704160, 2240743193, 2227477499));
    EXPECT_THAT(far_on(philox, ordering), ElementsAre(878291181, 4063153471, 3382696120));
  }
  EXPECT_THAT(Generator({xorwow}).poisson(8, 100), ElementsAre(95, 88, 117, 85, 88, 102, 97, 75));
}

TEST_F(Pseudorandom, PhiloxIsRandom123s) {
  // The lanes' counters carry into their second words on the way.
  constexpr unsigned long long round = 4 * 65536;
  constexpr unsigned long long offset = (round << 32) - 1002;
  const std::vector<unsigned> bits =
      Generator({.type = philox, .seed = 0x500000007, .offset = offset}).bits(round + 5);
  for (std::size_t index = 0; index < bits.size(); index += 97) {
    const unsigned long long place = offset + index;
    const unsigned long long block = place / round;
    const philox4x32_ctr_t counter{{static_cast<unsigned>(block),
                                    static_cast<unsigned>(block >> 32),
                                    static_cast<unsigned>(place % round / 4), 0}};
    ASSERT_EQ(bits[index], philox4x32_R(10, counter, philox4x32_key_t{{7, 5}}).v[place % 4])
        << index;
  }
}

template <class State>
void expect_subsequences_by_turns(curandRngType_t type, std::size_t lanes) {
  const std::vector<unsigned> bits = Generator({.type = type, .seed = 9}).bits(2 * lanes + 300);
  for (std::size_t index = 0; index < bits.size(); index += lanes / 50) {
    State state;
    curand_init(9, index % lanes, index / lanes, &state);
    ASSERT_EQ(bits[index], curand(&state)) << index;
  }
}

TEST_F(Pseudorandom, TheDeviceApisSubsequencesTakeTurns) {
  expect_subsequences_by_turns<curandStateXORWOW>(xorwow, 4096);
  expect_subsequences_by_turns<curandStateMRG32k3a>(mrg, 81920);
}

TEST_F(Pseudorandom, HostAndDeviceGeneratorsAgreeInEveryOrdering) {
  for (Choice choice : pseudo_choices()) {
    choice.seed = random();
    choice.offset = random();
    SCOPED_TRACE(choice.name());
    Generator host(choice);
    Generator device(choice, stream);
    EXPECT_EQ(host.bits(20001), device.bits(20001));
    EXPECT_EQ(host.uniform<float>(4099), device.uniform<float>(4099));
    EXPECT_EQ(host.uniform<double>(3), device.uniform<double>(3));
    EXPECT_EQ(host.normal<float>(9002), device.normal<float>(9002));
    EXPECT_EQ(host.log_normal<double>(502), device.log_normal<double>(502));
    EXPECT_EQ(host.poisson(501, 3), device.poisson(501, 3));
  }
}

TEST_F(Pseudorandom, TheDynamicOrderingIsTheDefault) {
  EXPECT_EQ(Generator({mrg, CURAND_ORDERING_PSEUDO_DYNAMIC}, stream).bits(5000),
            Generator({mrg}).bits(5000));
}

TEST_F(Pseudorandom, CallsOfAnySizeContinueOneSequence) {
  for (const auto type : {xorwow, mrg, philox}) {
    const auto in_pieces = [&](auto draw, std::size_t multiple) {
      Generator generator({type});
      decltype(draw(generator, 0)) all;
      for (const std::size_t count : {1, 1, 0, 3, 250, 2, 4095, 9001, 257, 5}) {
        const auto piece = draw(generator, count * multiple);
        all.insert(all.end(), piece.begin(), piece.end());
      }
      Generator whole({type});
      EXPECT_EQ(all, draw(whole, all.size())) << type;
    };
    in_pieces([](Generator& from, std::size_t count) { return from.bits(count); }, 1);
    in_pieces([](Generator& from, std::size_t count) { return from.uniform<double>(count); }, 1);
    in_pieces([](Generator& from, std::size_t count) { return from.normal<float>(count); },
              type == philox ? 1 : 2);
  }
}

TEST_F(Pseudorandom, OnlyAnOffsetGoesBackToTheStart) {
  const std::vector<unsigned> expected = Generator({.type = xorwow, .seed = 2}).bits(8);
  Generator generator({xorwow}, stream);
  generator.bits(5);
  EXPECT_OK(curandSetPseudoRandomGeneratorSeed(generator.get(), 2));
  EXPECT_OK(curandGenerateSeeds(generator.get()));
  EXPECT_EQ(generator.bits(3), std::vector(expected.begin() + 5, expected.end()));
  EXPECT_OK(curandSetGeneratorOffset(generator.get(), 0));
  EXPECT_EQ(generator.bits(8), expected);
}

template <class T>
void expect_box_muller(double tolerance) {
  // Philox makes each normal value in the place of a uniform one.
  const std::vector<T> uniform = Generator({philox}).uniform<T>(20000);
  EXPECT_THAT(uniform, Each(testing::AllOf(testing::Gt(0), testing::Le(1))));
  std::vector<long double> normal;
  std::vector<long double> log_normal;
  for (std::size_t index = 0; index < uniform.size(); ++index) {
    const long double radius = std::sqrt(-2 * std::log(0.0L + uniform[index & ~1]));
    const long double angle = 2 * std::numbers::pi_v<long double> * uniform[index | 1];
    normal.push_back(0.5 + 2 * radius * (index % 2 == 0 ? std::sin(angle) : std::cos(angle)));
    log_normal.push_back(std::exp(normal.back()));
  }
  EXPECT_TRUE(agree(Generator({philox}).normal<T>(20000, 0.5, 2), normal, tolerance));
  EXPECT_TRUE(agree(Generator({philox}).log_normal<T>(20000, 0.5, 2), log_normal, 4 * tolerance));
}

TEST_F(Pseudorandom, NormalValuesAreBoxAndMullers) {
  expect_box_muller<float>(6e-7);
  expect_box_muller<double>(2e-15);
}

template <class T>
void expect_whole_range() {
  using Limits = std::numeric_limits<T>;
  Generator generator({philox});
  const auto exponentials = [&](T x) { return generator.log_normal<T>(40, x, 0); };
  for (const T result : {Limits::denorm_min(), Limits::min(), T(1), Limits::max() / T(1.01)}) {
    const T x = std::log(result);
    for (const T value : exponentials(x)) {
      EXPECT_NEAR(value / std::exp(x), 1, 4 * Limits::epsilon()) << x;
    }
  }
  for (const T large : {T(800), T(1e30), Limits::infinity()}) {
    EXPECT_THAT(exponentials(large), Each(Limits::infinity()));
    EXPECT_THAT(exponentials(-large), Each(0));
  }
  EXPECT_THAT(exponentials(Limits::quiet_NaN()), Each(testing::IsNan()));
}

TEST_F(Pseudorandom, LogNormalValuesCoverTheWholeRangeOfTheirType) {
  expect_whole_range<float>();
  expect_whole_range<double>();
}

TEST_F(Pseudorandom, PoissonValuesHaveTheirDistribution) {
  for (const auto type : {xorwow, mrg, philox}) {
    Generator generator({type}, stream);
    for (const double lambda : {1e-300, 0.3, 12.0, 2500.0, 400000.0}) {
      EXPECT_TRUE(is_poisson(generator.poisson(10000, lambda), lambda)) << type;
    }
  }
}

}  // namespace
}  // namespace weft::test
