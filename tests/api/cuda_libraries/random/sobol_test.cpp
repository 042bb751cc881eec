#include <curand_kernel.h>

#include <numbers>
#include <set>

#include "api/cuda_libraries/random/generator.hpp"
#include "api/cuda_libraries/random/statistics.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;

using Sobol = CudaLibrary;

constexpr std::array every_type{CURAND_RNG_QUASI_SOBOL32, CURAND_RNG_QUASI_SCRAMBLED_SOBOL32,
                                CURAND_RNG_QUASI_SOBOL64, CURAND_RNG_QUASI_SCRAMBLED_SOBOL64};

TEST_F(Sobol, EachCallGivesTheNextPointsOneDimensionAfterAnother) {
  for (const auto type : {CURAND_RNG_QUASI_DEFAULT, CURAND_RNG_QUASI_SOBOL64}) {
    Generator generator({.type = type, .offset = 1, .dimensions = 2}, stream);
    EXPECT_THAT(generator.uniform<float>(6), ElementsAre(0.5, 0.75, 0.25, 0.5, 0.25, 0.75));
    EXPECT_THAT(generator.uniform<float>(4), ElementsAre(0.375, 0.875, 0.375, 0.875));
  }
}

TEST_F(Sobol, FarPointsOfHighDimensionsAreThoseThatNvidiaGives) {
  const auto narrow = Generator({CURAND_RNG_QUASI_SOBOL32, {}, 0, 1'000'000, 20000}).bits(20000);
  EXPECT_THAT((std::array{narrow[0], narrow[7], narrow[19999]}),
              ElementsAre(113709056, 72126464, 4273967104));
  const auto wide =
      Generator({CURAND_RNG_QUASI_SOBOL64, {}, 0, 1'000'000'000'000'000, 20000}).wide_bits(20000);
  EXPECT_THAT((std::array{wide[0], wide[7], wide[19999]}),
              ElementsAre(1026323301679104U, 8081903878101811200U, 10546402783723077632U));
}

template <class Word>
void expect_one_point_in_each_box(const std::vector<Word>& both) {
  const auto leading = [](Word word, int bits) {
    return word >> 1 >> (8 * sizeof word - 1 - bits);
  };
  for (int bits = 0; bits <= 12; bits += 3) {
    std::set<std::pair<Word, Word>> boxes;
    for (int point = 0; point < 4096; ++point) {
      boxes.emplace(leading(both[point], bits), leading(both[4096 + point], 12 - bits));
    }
    EXPECT_EQ(boxes.size(), 4096) << "with 2^" << bits << " columns";
  }
}

TEST_F(Sobol, EveryBoxOfTheRightAreaHoldsOnePoint) {
  for (const auto type : every_type) {
    const Choice choice{.type = type, .dimensions = 2};
    SCOPED_TRACE(choice.name());
    Generator generator(choice, stream);
    if (choice.is_wide()) {
      expect_one_point_in_each_box(generator.wide_bits(2 * 4096));
    } else {
      expect_one_point_in_each_box(generator.bits(2 * 4096));
    }
  }
}

TEST_F(Sobol, ScramblingDoesMoreThanShiftThePoints) {
  const auto bits =
      Generator({.type = CURAND_RNG_QUASI_SCRAMBLED_SOBOL32, .dimensions = 2}).bits(4);
  EXPECT_NE(bits[0], bits[2]);
  EXPECT_NE(bits[0] ^ bits[1], bits[2] ^ bits[3]);
}

/// The device API gives the last of five dimensions, with each distribution in turn.
template <class State>
void expect_same_as_host_api(curandRngType_t type, unsigned offset, State state) {
  constexpr std::size_t points = 2100;
  Generator generator({.type = type, .offset = offset, .dimensions = 5});
  const auto expect = [&](const auto& values, auto draw, double tolerance) {
    std::vector<decltype(draw())> drawn(points);
    std::ranges::generate(drawn, draw);
    EXPECT_TRUE(agree(drawn, std::vector(values.end() - points, values.end()), tolerance)) << type;
  };
  if constexpr (sizeof(state.x) == 8) {
    expect(generator.wide_bits(5 * points), [&] { return curand(&state); }, 0);
  } else {
    expect(generator.bits(5 * points), [&] { return curand(&state); }, 0);
  }
  expect(generator.uniform<float>(5 * points), [&] { return curand_uniform(&state); }, 0);
  expect(generator.uniform<double>(5 * points), [&] { return curand_uniform_double(&state); }, 0);
  generator.uniform<float>(5 * 77);
  skipahead(77, &state);
  expect(generator.normal<float>(5 * points), [&] { return curand_normal(&state); }, 1e-6);
  expect(generator.normal<double>(5 * points), [&] { return curand_normal_double(&state); }, 1e-14);
  expect(
      generator.log_normal<float>(5 * points, 1, 2),
      [&] { return curand_log_normal(&state, 1, 2); }, 1e-5);
  expect(
      generator.log_normal<double>(5 * points, 1, 2),
      [&] { return curand_log_normal_double(&state, 1, 2); }, 1e-13);
  expect(generator.poisson(5 * points, 900), [&] { return curand_poisson(&state, 900); }, 0);
}

TEST_F(Sobol, TheDeviceApiGivesTheSamePointsFromTheTables) {
  constexpr unsigned offset = 0xffffff00;  // Those of 32 bits soon start again.
  curandDirectionVectors32_t* narrow = nullptr;
  curandDirectionVectors64_t* wide = nullptr;
  unsigned* narrow_constants = nullptr;
  unsigned long long* wide_constants = nullptr;
  ASSERT_OK(curandGetScrambleConstants32(&narrow_constants));
  ASSERT_OK(curandGetScrambleConstants64(&wide_constants));

  curandStateSobol32 plain32;
  ASSERT_OK(curandGetDirectionVectors32(&narrow, CURAND_DIRECTION_VECTORS_32_JOEKUO6));
  curand_init(narrow[4], offset, &plain32);
  expect_same_as_host_api(CURAND_RNG_QUASI_SOBOL32, offset, plain32);

  curandStateScrambledSobol32 scrambled32;
  ASSERT_OK(curandGetDirectionVectors32(&narrow, CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6));
  curand_init(narrow[4], narrow_constants[4], offset, &scrambled32);
  expect_same_as_host_api(CURAND_RNG_QUASI_SCRAMBLED_SOBOL32, offset, scrambled32);

  curandStateSobol64 plain64;
  ASSERT_OK(curandGetDirectionVectors64(&wide, CURAND_DIRECTION_VECTORS_64_JOEKUO6));
  curand_init(wide[4], offset, &plain64);
  expect_same_as_host_api(CURAND_RNG_QUASI_SOBOL64, offset, plain64);

  curandStateScrambledSobol64 scrambled64;
  ASSERT_OK(curandGetDirectionVectors64(&wide, CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6));
  curand_init(wide[4], wide_constants[4], offset, &scrambled64);
  expect_same_as_host_api(CURAND_RNG_QUASI_SCRAMBLED_SOBOL64, offset, scrambled64);
}

/// The points have 53 bits for a double, and 32 for a float.
template <class T>
void expect_inverse(int bits, double tolerance) {
  // From the first point, which is the furthest in the tail.
  const auto words = Generator({CURAND_RNG_QUASI_SOBOL64}).wide_bits(5000);
  const std::vector<T> normal = Generator({CURAND_RNG_QUASI_SOBOL64}).normal<T>(5000);
  for (std::size_t index = 0; index < words.size(); ++index) {
    const long double wanted = std::ldexp((words[index] >> (64 - bits)) + 0.5L, -bits);
    const long double z = normal[index];
    const long double density = std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
    const long double error = (std::erfc(-z / std::sqrt(2.0L)) / 2 - wanted) / density;
    ASSERT_LE(std::abs(error), tolerance * (1 + std::abs(z))) << index;
  }
}

TEST_F(Sobol, NormalValuesInvertTheDistribution) {
  expect_inverse<float>(32, 4e-7);
  expect_inverse<double>(53, 1e-15);
}

TEST_F(Sobol, PoissonValuesHaveTheirDistribution) {
  for (const auto type : every_type) {
    for (const double lambda : {0.3, 70.0, 30000.0}) {
      EXPECT_TRUE(is_poisson(Generator({type}, stream).poisson(4096, lambda), lambda)) << type;
    }
  }
}

}  // namespace
}  // namespace weft::test
