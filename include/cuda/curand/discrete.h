// The device API's Poisson values.
#pragma once

#include "distribution_layout.h"
#include "reals.h"

namespace __weft {
namespace random {

/// The nearest that there is.
__WEFT_RANDOM unsigned to_count(double x) {
  return x < 0xffffffffu ? static_cast<unsigned>(x > 0 ? x + 0.5 : 0) : 0xffffffffu;
}

/// Rounded normal values. As in cuRAND, they leave the state's spare value alone.
__WEFT_RANDOM uint4 four_counts(curandStatePhilox4_32_10* state, double mean, double deviation) {
  const double4 normal = curand_normal4_double(state);
  return {to_count(mean + deviation * normal.x), to_count(mean + deviation * normal.y),
          to_count(mean + deviation * normal.z), to_count(mean + deviation * normal.w)};
}

/// Knuth's method: how many events come before their waiting times add up to lambda.
template <class State>
__WEFT_RANDOM unsigned poisson_by_counting(State* state, float lambda) {
  unsigned events = 0;
  for (float left = expf(lambda) * curand_uniform(state); left > 1; left *= curand_uniform(state)) {
    ++events;
  }
  return events;
}

/// By Stirling's series.
__WEFT_RANDOM double log_factorial(double k) {
  const double n = k + 1;
  return (n - 0.5) * logarithm(n) - n + 0.9189385332046728 +
         polynomial(1 / (n * n), 1. / 12, -1. / 360) / n;
}

/// Algorithm PTRS of Hoermann's "The transformed rejection method for generating Poisson random
/// variables" (1993).
template <class State>
__WEFT_RANDOM unsigned poisson_by_rejection(State* state, double lambda) {
  const double b = 0.931 + 2.53 * sqrt(lambda);
  const double a = 0.02483 * b - 0.059;
  const double inverse_alpha = 1.1239 + 1.1328 / (b - 3.4);
  const double squeeze = 0.9277 - 3.6224 / (b - 2);
  for (;;) {
    const double u = middle_of_step(curand(state), As<double>()) - 0.5;
    const double v = middle_of_step(curand(state), As<double>());
    const double margin = 0.5 - fabs(u);
    const double k = floor((2 * a / margin + b) * u + lambda + 0.43);
    if (margin >= 0.07 && v <= squeeze) return static_cast<unsigned>(k);
    if (k >= 0 && logarithm(v * inverse_alpha / (a / (margin * margin) + b)) <=
                      k * logarithm(lambda) - lambda - log_factorial(k)) {
      return static_cast<unsigned>(k);
    }
  }
}

/// The least count whose cumulative probability reaches `uniform`. All is scaled by
/// exp(lambda / 2), so that the first term does not underflow.
__WEFT_RANDOM unsigned poisson_by_inversion(double uniform, double lambda) {
  double term = exp(-lambda / 2);
  const double target = uniform / term;
  unsigned count = 0;
  for (double sum = term; sum < target && term > 0; sum += term) term *= lambda / ++count;
  return count;
}

/// Above these, a rounded normal value stands in, as it does in cuRAND.
constexpr double most_for_rejection = 4000;
constexpr double most_for_inversion = 1000;

template <class Word>
__WEFT_RANDOM unsigned look_up(Word bits, const curandDistributionM2Shift_st& table) {
  return table.shift + to_cell(bits, table.histogram->V, table.histogram->K, table.length);
}

}  // namespace random
}  // namespace __weft

__WEFT_FOR_PSEUDO unsigned curand_poisson(State* state, double lambda) {
  if (lambda > __weft::random::most_for_rejection) {
    return __weft::random::to_count(lambda + sqrt(lambda) * curand_normal_double(state));
  }
  return lambda >= 64 ? __weft::random::poisson_by_rejection(state, lambda)
                      : __weft::random::poisson_by_counting(state, static_cast<float>(lambda));
}

__WEFT_FOR_QUASI unsigned curand_poisson(State* state, double lambda) {
  if (lambda >= __weft::random::most_for_inversion) {
    return __weft::random::to_count(lambda + sqrt(lambda) * curand_normal_double(state));
  }
  const double uniform = middle_of_step(curand(state), __weft::random::As<double>());
  return __weft::random::poisson_by_inversion(uniform, lambda);
}

__WEFT_RANDOM uint4 curand_poisson4(curandStatePhilox4_32_10* state, double lambda) {
  if (lambda > __weft::random::most_for_rejection) {
    return __weft::random::four_counts(state, lambda, sqrt(lambda));
  }
  unsigned counts[4];
  for (unsigned& count : counts) count = curand_poisson(state, lambda);
  return {counts[0], counts[1], counts[2], counts[3]};
}

template <class State>
__WEFT_RANDOM unsigned curand_discrete(State* state, curandDiscreteDistribution_t distribution) {
  if (distribution->method == CURAND_M2) {
    return __weft::random::look_up(curand(state), *distribution->M2);
  }
  return __weft::random::to_count(distribution->mean +
                                  distribution->stddev * curand_normal_double(state));
}

__WEFT_RANDOM uint4 curand_discrete4(curandStatePhilox4_32_10* state,
                                     curandDiscreteDistribution_t distribution) {
  if (distribution->method != CURAND_M2) {
    return __weft::random::four_counts(state, distribution->mean, distribution->stddev);
  }
  unsigned counts[4];
  for (unsigned& count : counts) count = curand_discrete(state, distribution);
  return {counts[0], counts[1], counts[2], counts[3]};
}
