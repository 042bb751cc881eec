// From random bits to the values of a distribution. The library's generators use these too.
#pragma once

#include "elementary.h"

namespace __weft {
namespace random {

/// Chooses between overloads by the type of their result.
template <class T>
struct As {};

constexpr double two_to_minus_32 = 1.0 / (1ull << 32);
constexpr double two_to_minus_53 = 1.0 / (1ull << 53);

/// Divides the way from 0 to 1 into a step for each value of the leading bits, and returns the
/// middle of that step. Rounding may make it 1, but never 0.
__WEFT_RANDOM float middle_of_step(unsigned bits, As<float>) {
  return static_cast<float>(bits) * float(two_to_minus_32) + float(two_to_minus_32 / 2);
}
__WEFT_RANDOM float middle_of_step(unsigned long long bits, As<float> type) {
  return middle_of_step(static_cast<unsigned>(bits >> 32), type);
}
__WEFT_RANDOM double middle_of_step(unsigned bits, As<double>) {
  return bits * two_to_minus_32 + two_to_minus_32 / 2;
}
__WEFT_RANDOM double middle_of_step(unsigned long long bits, As<double>) {
  return static_cast<double>(bits >> 11) * two_to_minus_53 + two_to_minus_53 / 2;
}

template <class Word, class Real>
__WEFT_RANDOM Real to_uniform(Word bits, As<Real> type) {
  return middle_of_step(bits, type);
}
/// For this one, cuRAND takes the end of the step.
__WEFT_RANDOM double to_uniform(unsigned bits, As<double>) {
  return bits * two_to_minus_32 + two_to_minus_32;
}

/// Puts two draws into the leading 53 bits, which are those that a double takes.
__WEFT_RANDOM unsigned long long join(unsigned long long first, unsigned long long second) {
  return first << 11 ^ second << 32;
}

/// For an engine whose `next` gives 32 bits. A double takes two draws.
template <class Engine>
struct UniformFromBits {
  template <class State>
  static __WEFT_RANDOM float uniform(State& state, As<float> type) {
    return to_uniform(Engine::next(state), type);
  }
  template <class State>
  static __WEFT_RANDOM double uniform(State& state, As<double> type) {
    const unsigned first = Engine::next(state);
    return to_uniform(join(first, Engine::next(state)), type);
  }
};

/// Box and Muller's transform, from two uniform values to two normal ones.
template <class Real>
__WEFT_RANDOM Pair<Real> to_normal_pair(Real first, Real second) {
  const Real radius = square_root(-2 * logarithm(first));
  const Pair<Real> direction = sine_and_cosine(second);
  return {radius * direction.x, radius * direction.y};
}

/// By inversion, which keeps quasirandom points evenly spread.
template <class Word, class Real>
__WEFT_RANDOM Real to_normal(Word bits, As<Real> type) {
  // Reals are finer near 0 than near 1, so the upper half is mirrored.
  const bool is_upper = bits > ~bits;
  const Real distance = start_of_tail(middle_of_step(is_upper ? ~bits : bits, type));
  return is_upper ? distance : -distance;
}

/// Walker's alias method. Each cell has an equal part of the way from 0 to 1. It stands for itself
/// below its threshold, and for its alias from there on.
template <class Word>
__WEFT_RANDOM unsigned to_cell(Word bits, const double* thresholds, const unsigned* aliases,
                               unsigned cells) {
  const double uniform = to_uniform(bits, As<double>());
  const unsigned part = static_cast<unsigned>(static_cast<int>(uniform * cells));
  const unsigned cell = part < cells ? part : cells - 1;
  const unsigned alias = aliases[cell];
  return uniform < thresholds[cell] ? cell : alias;
}

}  // namespace random
}  // namespace __weft
