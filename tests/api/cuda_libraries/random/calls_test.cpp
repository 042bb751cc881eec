// Streams, graphs and refusals.

#include <limits>

#include "api/cuda_libraries/random/generator.hpp"

namespace weft::test {
namespace {

using testing::Each;

using Curand = CudaLibrary;

constexpr auto xorwow = CURAND_RNG_PSEUDO_XORWOW;

TEST_F(Curand, AGenerationWaitsForItsStreamAndOutlivesItsGenerator) {
  for (const auto type : {xorwow, CURAND_RNG_QUASI_SOBOL32}) {
    const DeviceArray<unsigned> values(20000);
    Gate gate(stream);
    EXPECT_OK(cudaMemsetAsync(values.get(), 1, 20000 * sizeof(unsigned), stream));
    {
      const Generator generator({type}, stream);
      EXPECT_OK(curandGenerate(generator.get(), values.get(), 20000));
      EXPECT_OK(curandSetGeneratorOffset(generator.get(), 99));
    }
    EXPECT_EQ(cudaStreamQuery(stream), cudaErrorNotReady);
    gate.open();
    EXPECT_EQ(values.read(), Generator({type}).bits(20000));
  }
}

TEST_F(Curand, AHostGeneratorDoesNotWaitForItsStream) {
  const Gate gate(stream);
  Generator generator({xorwow});
  EXPECT_OK(curandSetStream(generator.get(), stream));
  EXPECT_THAT(generator.bits(4), Each(testing::Ne(0)));
}

TEST_F(Curand, EachLaunchOfAGraphContinuesAPseudorandomSequence) {
  for (const auto type : {xorwow, CURAND_RNG_PSEUDO_PHILOX4_32_10}) {
    Generator generator({type}, stream);
    Generator reference({type});
    const DeviceArray<float> values(5001);
    const auto launch =
        capture([&] { EXPECT_OK(curandGenerateUniform(generator.get(), values.get(), 5001)); });
    EXPECT_THAT(values.read(), Each(0));
    for (int round = 0; round < 3; ++round) {
      launch();
      EXPECT_EQ(values.read(), reference.uniform<float>(5001));
    }
    EXPECT_EQ(generator.bits(10), reference.bits(10));
  }
}

TEST_F(Curand, EachLaunchOfAGraphGivesTheSameSobolPoints) {
  const Generator generator({CURAND_RNG_QUASI_SOBOL32}, stream);
  const DeviceArray<unsigned> values(100);
  const auto launch =
      capture([&] { EXPECT_OK(curandGenerate(generator.get(), values.get(), 100)); });
  launch();
  launch();
  EXPECT_EQ(values.read(), Generator({CURAND_RNG_QUASI_SOBOL32}).bits(100));
}

TEST_F(Curand, AnEmptyGenerationNeedsNoArrayAndNoLambda) {
  const Generator generator({xorwow}, stream);
  EXPECT_OK(curandGenerate(generator.get(), nullptr, 0));
  EXPECT_OK(curandGeneratePoisson(generator.get(), nullptr, 0, 0));
}

TEST_F(Curand, TheVersionIsTheHeaders) {
  int value = 0;
  EXPECT_OK(curandGetVersion(&value));
  EXPECT_EQ(value, CURAND_VERSION);
  EXPECT_OK(curandGetProperty(MINOR_VERSION, &value));
  EXPECT_EQ(value, CURAND_VER_MINOR);
  EXPECT_REFUSED(curandGetProperty(static_cast<libraryPropertyType>(3), &value),
                 CURAND_STATUS_OUT_OF_RANGE, "3 is not a property");
}

TEST_F(Curand, MissingGeneratorsAreRefusedByName) {
  curandGenerator_t handle = nullptr;
  EXPECT_REFUSED(curandCreateGenerator(&handle, CURAND_RNG_PSEUDO_MTGP32), CURAND_STATUS_TYPE_ERROR,
                 "CURAND_RNG_PSEUDO_MTGP32 is not provided");
  EXPECT_REFUSED(curandCreateGeneratorHost(&handle, CURAND_RNG_PSEUDO_MT19937),
                 CURAND_STATUS_TYPE_ERROR, "CURAND_RNG_PSEUDO_MT19937 is not provided");
  EXPECT_REFUSED(curandCreateGenerator(&handle, static_cast<curandRngType_t>(7)),
                 CURAND_STATUS_TYPE_ERROR, "7 is not a type of generator");
}

TEST_F(Curand, DeadHandlesAreRefused) {
  curandGenerator_t generator = Generator({xorwow}).get();
  EXPECT_REFUSED(curandGenerateSeeds(generator), CURAND_STATUS_NOT_INITIALIZED,
                 "is not a live generator");
  curandDiscreteDistribution_t distribution = nullptr;
  ASSERT_OK(curandCreatePoissonDistribution(1, &distribution));
  EXPECT_OK(curandDestroyDistribution(distribution));
  EXPECT_REFUSED(curandDestroyDistribution(distribution), CURAND_STATUS_NOT_INITIALIZED,
                 "is not a live distribution");
}

TEST_F(Curand, SettingsOfAnotherKindOfGeneratorAreRefused) {
  const Generator pseudo({CURAND_RNG_PSEUDO_MRG32K3A});
  const Generator quasi({CURAND_RNG_QUASI_SOBOL32});
  EXPECT_REFUSED(curandSetPseudoRandomGeneratorSeed(quasi.get(), 1), CURAND_STATUS_TYPE_ERROR,
                 "has no seed");
  EXPECT_REFUSED(curandSetQuasiRandomGeneratorDimensions(pseudo.get(), 1), CURAND_STATUS_TYPE_ERROR,
                 "has no dimensions");
  for (const unsigned dimensions : {0, 20001}) {
    EXPECT_REFUSED(curandSetQuasiRandomGeneratorDimensions(quasi.get(), dimensions),
                   CURAND_STATUS_OUT_OF_RANGE, "from 1 to 20000");
  }
  EXPECT_REFUSED(curandSetGeneratorOrdering(pseudo.get(), CURAND_ORDERING_PSEUDO_SEEDED),
                 CURAND_STATUS_OUT_OF_RANGE, "only for XORWOW");
  EXPECT_REFUSED(curandSetGeneratorOrdering(pseudo.get(), CURAND_ORDERING_PSEUDO_DYNAMIC),
                 CURAND_STATUS_OUT_OF_RANGE, "not for a host generator");
  EXPECT_REFUSED(curandSetGeneratorOrdering(pseudo.get(), CURAND_ORDERING_QUASI_DEFAULT),
                 CURAND_STATUS_OUT_OF_RANGE, "201 is not an ordering");
  EXPECT_REFUSED(curandSetGeneratorOrdering(quasi.get(), CURAND_ORDERING_PSEUDO_BEST),
                 CURAND_STATUS_OUT_OF_RANGE, "has only CURAND_ORDERING_QUASI_DEFAULT");
  curandDirectionVectors32_t* vectors = nullptr;
  EXPECT_REFUSED(curandGetDirectionVectors32(&vectors, CURAND_DIRECTION_VECTORS_64_JOEKUO6),
                 CURAND_STATUS_OUT_OF_RANGE, "103 is not a set of 32-bit direction vectors");
}

TEST_F(Curand, ARefusedGenerationLeavesTheSequenceWhereItWas) {
  Generator pseudo({xorwow}, stream);
  const Generator quasi({.type = CURAND_RNG_QUASI_SOBOL64, .dimensions = 3}, stream);
  const DeviceArray<float> reals(4);
  const DeviceArray<unsigned> narrow(4);
  const DeviceArray<unsigned long long> wide(4);
  EXPECT_REFUSED(curandGenerateNormal(pseudo.get(), reals.get(), 3, 0, 1),
                 CURAND_STATUS_LENGTH_NOT_MULTIPLE, "the count is 3, and must be even");
  EXPECT_REFUSED(curandGenerateUniform(quasi.get(), reals.get(), 4),
                 CURAND_STATUS_LENGTH_NOT_MULTIPLE, "the generator's 3 dimensions");
  EXPECT_REFUSED(curandGenerateLongLong(pseudo.get(), wide.get(), 4), CURAND_STATUS_TYPE_ERROR,
                 "gives 32-bit integers: use curandGenerate");
  EXPECT_REFUSED(curandGenerate(quasi.get(), narrow.get(), 3), CURAND_STATUS_TYPE_ERROR,
                 "gives 64-bit integers: use curandGenerateLongLong");
  EXPECT_REFUSED(curandGenerate(pseudo.get(), nullptr, 1), CURAND_STATUS_OUT_OF_RANGE,
                 "the output is null");
  EXPECT_REFUSED(curandGenerate(pseudo.get(), narrow.get(), 1000), CURAND_STATUS_OUT_OF_RANGE,
                 "the output needs 4000 bytes");
  for (const double lambda : {0.0, -1.0, 400001.0, std::numeric_limits<double>::quiet_NaN()}) {
    curandDiscreteDistribution_t distribution = nullptr;
    EXPECT_REFUSED(curandGeneratePoisson(pseudo.get(), narrow.get(), 4, lambda),
                   CURAND_STATUS_OUT_OF_RANGE, "must be above 0 and at most 400000");
    EXPECT_REFUSED(curandCreatePoissonDistribution(lambda, &distribution),
                   CURAND_STATUS_OUT_OF_RANGE, "lambda is");
  }
  EXPECT_EQ(pseudo.bits(4), Generator({xorwow}).bits(4));
}

}  // namespace
}  // namespace weft::test
