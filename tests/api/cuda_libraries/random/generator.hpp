#pragma once

#include <curand.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "api/cuda_libraries/fixture.hpp"

namespace weft::test {

/// The library's functions, or NVIDIA's of the same names.
struct Calls {
#define WEFT_EACH_CALL(CALL)                     \
  CALL(curandCreateGeneratorHost);               \
  CALL(curandDestroyGenerator);                  \
  CALL(curandSetGeneratorOffset);                \
  CALL(curandSetPseudoRandomGeneratorSeed);      \
  CALL(curandSetGeneratorOrdering);              \
  CALL(curandSetQuasiRandomGeneratorDimensions); \
  CALL(curandGenerateSeeds);                     \
  CALL(curandGenerate);                          \
  CALL(curandGenerateLongLong);                  \
  CALL(curandGenerateUniform);                   \
  CALL(curandGenerateUniformDouble);             \
  CALL(curandGenerateNormal);                    \
  CALL(curandGenerateNormalDouble);              \
  CALL(curandGenerateLogNormal);                 \
  CALL(curandGenerateLogNormalDouble);           \
  CALL(curandGeneratePoisson);                   \
  CALL(curandGetDirectionVectors32);             \
  CALL(curandGetDirectionVectors64);
#define WEFT_MEMBER(name) decltype(&::name) name = &::name
  WEFT_EACH_CALL(WEFT_MEMBER)  // NOLINT(readability-identifier-naming)
#undef WEFT_MEMBER
};

struct Choice {
  curandRngType_t type;
  std::optional<curandOrdering_t> ordering;
  unsigned long long seed = 0;
  unsigned long long offset = 0;
  unsigned dimensions = 1;

  [[nodiscard]] bool is_quasi() const { return type >= CURAND_RNG_QUASI_DEFAULT; }
  [[nodiscard]] bool is_wide() const { return type >= CURAND_RNG_QUASI_SOBOL64; }
  [[nodiscard]] std::string name() const {
    return "type " + std::to_string(type) + ", ordering " +
           (ordering ? std::to_string(*ordering) : "unset") + ", offset " + std::to_string(offset);
  }
};

/// Each kind of value comes back in a vector.
class Generator {
 public:
  /// A host generator.
  explicit Generator(const Choice& choice, const Calls& calls = {}) : calls_(calls) {
    EXPECT_OK(calls_.curandCreateGeneratorHost(&handle_, choice.type));
    apply(choice);
  }
  Generator(const Choice& choice, cudaStream_t stream) : is_on_device_(true) {
    EXPECT_OK(curandCreateGenerator(&handle_, choice.type));
    EXPECT_OK(curandSetStream(handle_, stream));
    apply(choice);
  }
  Generator(const Generator&) = delete;
  Generator& operator=(const Generator&) = delete;
  ~Generator() { EXPECT_OK(calls_.curandDestroyGenerator(handle_)); }

  [[nodiscard]] curandGenerator_t get() const { return handle_; }

  auto bits(std::size_t count) { return draw(calls_.curandGenerate, count); }
  auto wide_bits(std::size_t count) { return draw(calls_.curandGenerateLongLong, count); }
  auto poisson(std::size_t count, double lambda) {
    return draw(calls_.curandGeneratePoisson, count, lambda);
  }
  template <class T>
  std::vector<T> uniform(std::size_t count) {
    return draw(choose<T>(calls_.curandGenerateUniform, calls_.curandGenerateUniformDouble), count);
  }
  template <class T>
  std::vector<T> normal(std::size_t count, T mean = 0, T deviation = 1) {
    return draw(choose<T>(calls_.curandGenerateNormal, calls_.curandGenerateNormalDouble), count,
                mean, deviation);
  }
  template <class T>
  std::vector<T> log_normal(std::size_t count, T mean = 0, T deviation = 1) {
    return draw(choose<T>(calls_.curandGenerateLogNormal, calls_.curandGenerateLogNormalDouble),
                count, mean, deviation);
  }

 private:
  template <class T>
  static auto choose(auto for_float, auto for_double) {
    return std::get<std::is_same_v<T, float> ? 0 : 1>(std::pair(for_float, for_double));
  }

  void apply(const Choice& choice) {
    if (choice.ordering) {
      EXPECT_OK(calls_.curandSetGeneratorOrdering(handle_, *choice.ordering));
    }
    EXPECT_OK(choice.is_quasi()
                  ? calls_.curandSetQuasiRandomGeneratorDimensions(handle_, choice.dimensions)
                  : calls_.curandSetPseudoRandomGeneratorSeed(handle_, choice.seed));
    EXPECT_OK(calls_.curandSetGeneratorOffset(handle_, choice.offset));
  }

  template <class T, class... Parameters>
  std::vector<T> draw(curandStatus_t (*call)(curandGenerator_t, T*, std::size_t, Parameters...),
                      std::size_t count, Parameters... parameters) {
    if (is_on_device_) {
      const DeviceArray<T> values(count);
      EXPECT_OK(call(handle_, values.get(), count, parameters...));
      return values.read();
    }
    std::vector<T> values(count);
    EXPECT_OK(call(handle_, values.data(), count, parameters...));
    return values;
  }

  Calls calls_;
  bool is_on_device_ = false;
  curandGenerator_t handle_ = nullptr;
};

/// Each pseudorandom generator with each ordering that a host generator accepts.
inline std::vector<Choice> pseudo_choices() {
  std::vector<Choice> choices{{CURAND_RNG_PSEUDO_XORWOW, CURAND_ORDERING_PSEUDO_SEEDED}};
  for (const auto type :
       {CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_MRG32K3A, CURAND_RNG_PSEUDO_PHILOX4_32_10}) {
    for (const auto ordering : {CURAND_ORDERING_PSEUDO_DEFAULT, CURAND_ORDERING_PSEUDO_BEST,
                                CURAND_ORDERING_PSEUDO_LEGACY}) {
      choices.push_back({type, ordering});
    }
  }
  return choices;
}

/// The tolerance is relative for values beyond 1, and absolute for the rest.
template <class T, class Reference>
testing::AssertionResult agree(const std::vector<T>& values, const std::vector<Reference>& expected,
                               double tolerance) {
  if (values.size() != expected.size()) {
    return testing::AssertionFailure() << values.size() << " values, not " << expected.size();
  }
  for (std::size_t index = 0; index < values.size(); ++index) {
    const long double wanted = expected[index];
    if (!(std::abs(values[index] - wanted) <= tolerance * std::max(1.0L, std::abs(wanted)))) {
      return testing::AssertionFailure()
             << "value " << index << " is " << values[index] << ", not " << expected[index];
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace weft::test
