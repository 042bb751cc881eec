// NVIDIA's host generators need no GPU, so they are the reference where they are installed.

#include <dlfcn.h>

#include <cstring>

#include "api/cuda_libraries/random/generator.hpp"

namespace weft::test {
namespace {

class BesideNvidia : public testing::Test {
 protected:
  void SetUp() override {
    void* library = dlopen("/usr/local/cuda/lib64/libcurand.so.10", RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) {
      library = dlopen("libcurand.so.10", RTLD_NOW | RTLD_LOCAL);
    }
    if (library == nullptr) {
      GTEST_SKIP() << "NVIDIA's libcurand.so.10 is not installed";
    }
#define WEFT_LOAD(name) nvidia.name = reinterpret_cast<decltype(&::name)>(dlsym(library, #name))
    WEFT_EACH_CALL(WEFT_LOAD)
#undef WEFT_LOAD
  }

  /// Each call starts where the last stopped, which is seldom at the end of a turn or a round.
  void compare_reals(Generator& ours, Generator& theirs, std::size_t count) {
    EXPECT_EQ(ours.uniform<float>(count), theirs.uniform<float>(count));
    EXPECT_EQ(ours.uniform<double>(count), theirs.uniform<double>(count));
    count += count % 2 * count;
    EXPECT_TRUE(agree(ours.normal<float>(count, 1, 2), theirs.normal<float>(count, 1, 2), 1e-5));
    EXPECT_TRUE(agree(ours.normal<double>(count, 1, 2), theirs.normal<double>(count, 1, 2), 1e-13));
    EXPECT_TRUE(agree(ours.log_normal<float>(count), theirs.log_normal<float>(count), 1e-5));
    EXPECT_TRUE(agree(ours.log_normal<double>(count), theirs.log_normal<double>(count), 1e-13));
  }

  Calls nvidia;
};

TEST_F(BesideNvidia, PseudorandomSequencesAreTheSameThroughMixedCalls) {
  for (Choice choice : pseudo_choices()) {
    const bool is_legacy = choice.ordering == CURAND_ORDERING_PSEUDO_LEGACY;
    if (choice.type == CURAND_RNG_PSEUDO_MRG32K3A && !is_legacy) {
      continue;  // NVIDIA's takes seconds to seed. Known answers cover these.
    }
    choice.seed = 0x9876543210fedcba;
    choice.offset = is_legacy ? 0xfedcba9876543211 : 262139;
    SCOPED_TRACE(choice.name());
    Generator ours(choice);
    Generator theirs(choice, nvidia);
    EXPECT_EQ(ours.bits(3), theirs.bits(3));
    compare_reals(ours, theirs, 1501);
    for (const double lambda : {0.01, 7.0, 1999.0}) {
      EXPECT_EQ(ours.poisson(1001, lambda), theirs.poisson(1001, lambda));
    }
    EXPECT_EQ(ours.bits(270001), theirs.bits(270001));
  }
}

TEST_F(BesideNvidia, SeedingAgainResumesAtTheSamePlace) {
  for (const auto type : {CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_PHILOX4_32_10}) {
    const auto run = [&](const Calls& calls) {
      Generator generator({.type = type, .offset = 5}, calls);
      generator.normal<double>(10002);
      calls.curandSetPseudoRandomGeneratorSeed(generator.get(), 0);
      const std::vector<unsigned> with_same_seed = generator.bits(7);
      calls.curandSetPseudoRandomGeneratorSeed(generator.get(), 1);
      const std::vector<unsigned> with_new_seed = generator.bits(7);
      calls.curandGenerateSeeds(generator.get());
      return std::vector{with_same_seed, with_new_seed, generator.bits(7)};
    };
    EXPECT_EQ(run({}), run(nvidia));
  }
}

TEST_F(BesideNvidia, PhiloxResumesAtTheSamePlaceWithinItsFirstTurn) {
  const auto run = [](const Calls& calls) {
    Generator generator({CURAND_RNG_PSEUDO_PHILOX4_32_10}, calls);
    generator.bits(3);
    calls.curandSetPseudoRandomGeneratorSeed(generator.get(), 1);
    const std::vector<unsigned> resumed = generator.bits(2);
    calls.curandSetGeneratorOffset(generator.get(), 0);
    return std::vector{resumed, generator.bits(2)};
  };
  EXPECT_EQ(run({}), run(nvidia));
}

TEST_F(BesideNvidia, SobolPointsAreTheSame) {
  for (const auto type : {CURAND_RNG_QUASI_SOBOL32, CURAND_RNG_QUASI_SOBOL64}) {
    const Choice choice{.type = type, .offset = 0xffffff00, .dimensions = 3};
    Generator ours(choice);
    Generator theirs(choice, nvidia);
    compare_reals(ours, theirs, 3 * 2501);
    EXPECT_EQ(ours.poisson(300, 25), theirs.poisson(300, 25));
    if (choice.is_wide()) {
      EXPECT_EQ(ours.wide_bits(300), theirs.wide_bits(300));
    } else {
      EXPECT_EQ(ours.bits(300), theirs.bits(300));
    }
  }
}

TEST_F(BesideNvidia, AllDirectionVectorsAreTheSame) {
  const auto compare = [&]<class Row>(curandStatus_t (*ours)(Row**, curandDirectionVectorSet_t),
                                      auto theirs, curandDirectionVectorSet_t set) {
    Row* our_rows = nullptr;
    Row* their_rows = nullptr;
    ASSERT_OK(ours(&our_rows, set));
    ASSERT_OK(theirs(&their_rows, set));
    EXPECT_EQ(std::memcmp(our_rows, their_rows, 20000 * sizeof(Row)), 0);
  };
  compare(curandGetDirectionVectors32, nvidia.curandGetDirectionVectors32,
          CURAND_DIRECTION_VECTORS_32_JOEKUO6);
  compare(curandGetDirectionVectors64, nvidia.curandGetDirectionVectors64,
          CURAND_DIRECTION_VECTORS_64_JOEKUO6);
}

TEST_F(BesideNvidia, TheSameOrderingsAreAccepted) {
  testing::internal::CaptureStderr();
  for (const int type : {100, 101, 121, 161, 200, 201, 202, 203, 204}) {
    const Choice choice{static_cast<curandRngType_t>(type)};
    const Generator ours(choice);
    const Generator theirs(choice, nvidia);
    for (const int number : {100, 101, 102, 103, 104, 201}) {
      const auto ordering = static_cast<curandOrdering_t>(number);
      EXPECT_EQ(curandSetGeneratorOrdering(ours.get(), ordering),
                nvidia.curandSetGeneratorOrdering(theirs.get(), ordering))
          << "type " << type << ", ordering " << number;
    }
  }
  testing::internal::GetCapturedStderr();
}

}  // namespace
}  // namespace weft::test
