// L'Ecuyer's MRG32k3a, from "Good parameters and implementations for combined multiple recursive
// random number generators" (1999), with cuRAND's seeding.
#pragma once

#include "conversions.h"

namespace __weft {
namespace random {

/// The sequence s[n + 3] = A2 s[n + 2] + A1 s[n + 1] - A0 s[n], modulo 2^32 - Gap.
template <unsigned Gap, unsigned A2, unsigned A1, unsigned A0>
class Recurrence {
 public:
  static constexpr unsigned modulus = 0 - Gap;

  /// For a jump of n steps, this is x^n modulo the characteristic polynomial.
  struct Jump {
    unsigned constant, linear, quadratic;
  };

  static __WEFT_RANDOM unsigned product(unsigned a, unsigned b) { return reduce(Wide(a) * b); }

  static __WEFT_RANDOM unsigned step(unsigned (&s)[3]) {
    const unsigned next = after(s[0], s[1], s[2]);
    s[0] = s[1];
    s[1] = s[2];
    s[2] = next;
    return next;
  }

  static __WEFT_RANDOM void skip(unsigned (&s)[3], Jump jump, unsigned long long times) {
    while (times != 0) {
      if (times % 2 != 0) {
        const unsigned s3 = after(s[0], s[1], s[2]);
        const unsigned s4 = after(s[1], s[2], s3);
        s[0] = combine(jump, s[0], s[1], s[2]);
        s[1] = combine(jump, s[1], s[2], s3);
        s[2] = combine(jump, s[2], s3, s4);
      }
      times /= 2;
      if (times != 0) jump = twice(jump);
    }
  }

 private:
  using Wide = unsigned long long;

  /// A smaller number with the same remainder, since 2^32 leaves Gap.
  static __WEFT_RANDOM Wide fold(Wide x) { return (x >> 32) * Gap + (x & 0xffffffffu); }

  static __WEFT_RANDOM unsigned reduce(Wide x) {
    const Wide small = fold(fold(x));
    return static_cast<unsigned>(small >= modulus ? small - modulus : small);
  }

  static __WEFT_RANDOM unsigned after(unsigned s0, unsigned s1, unsigned s2) {
    return reduce(Wide(A2) * s2 + Wide(A1) * s1 + Wide(A0) * (modulus - s0));
  }

  static __WEFT_RANDOM unsigned combine(Jump jump, unsigned s0, unsigned s1, unsigned s2) {
    return reduce(fold(Wide(jump.constant) * s0) + fold(Wide(jump.linear) * s1) +
                  fold(Wide(jump.quadratic) * s2));
  }

  static __WEFT_RANDOM Jump one_further(Jump jump) {
    const Wide carry = jump.quadratic;
    return {reduce(A0 * (modulus - carry)), reduce(A1 * carry + jump.constant),
            reduce(A2 * carry + jump.linear)};
  }

  static __WEFT_RANDOM Jump twice(Jump jump) {
    const Jump second = one_further(jump);
    const Jump third = one_further(second);
    return {combine(jump, jump.constant, second.constant, third.constant),
            combine(jump, jump.linear, second.linear, third.linear),
            combine(jump, jump.quadratic, second.quadratic, third.quadratic)};
  }
};

/// A state has the last three terms of two recurrences, `s1` and `s2`.
class Mrg32k3a {
 public:
  struct Words {
    unsigned s1[3], s2[3];
  };

  template <class State>
  static __WEFT_RANDOM void seed(State& state, unsigned long long seed) {
    const unsigned low = seed == 0 ? 1 : static_cast<unsigned>(seed) ^ 0x55555555u;
    const unsigned high = seed == 0 ? 1 : static_cast<unsigned>(seed >> 32) ^ 0xaaaaaaaau;
    state.s1[0] = state.s1[2] = First::product(low, 12345);
    state.s1[1] = First::product(high, 12345);
    state.s2[0] = state.s2[2] = Second::product(high, 12345);
    state.s2[1] = Second::product(low, 12345);
  }

  /// Stretched over all 32 bits, as in cuRAND.
  template <class State>
  static __WEFT_RANDOM unsigned next(State& state) {
    const double stretched = difference(state) * 1.000000048662;
    return static_cast<unsigned>(stretched < 0xffffffffu ? stretched : 0xffffffffu);
  }

  template <class State, class Real>
  static __WEFT_RANDOM Real uniform(State& state, As<Real>) {
    return static_cast<Real>(difference(state) * 2.3283065498378288e-10);
  }

  template <class State>
  static __WEFT_RANDOM void skip(State& state, unsigned long long draws) {
    skip_both(state, draws, {0, 1, 0}, {0, 1, 0});
  }

  /// Each has 2^76 draws.
  template <class State>
  static __WEFT_RANDOM void skip_subsequences(State& state, unsigned long long count) {
    skip_both(state, count, {82758667u, 1871391091u, 4127413238u},
              {1511326704u, 3759209742u, 1610795712u});
  }

  /// Each has 2^127 draws.
  template <class State>
  static __WEFT_RANDOM void skip_sequences(State& state, unsigned long long count) {
    skip_both(state, count, {2427906178u, 3580155704u, 949770784u},
              {1464411153u, 277697599u, 1610723613u});
  }

 private:
  using First = Recurrence<209, 0, 1403580, 810728>;
  using Second = Recurrence<22853, 527612, 0, 1370589>;

  /// From 1 to the first modulus.
  template <class State>
  static __WEFT_RANDOM unsigned difference(State& state) {
    const unsigned first = First::step(state.s1);
    const unsigned second = Second::step(state.s2);
    return first > second ? first - second : first - second + First::modulus;
  }

  template <class State>
  static __WEFT_RANDOM void skip_both(State& state, unsigned long long times, First::Jump first,
                                      Second::Jump second) {
    First::skip(state.s1, first, times);
    Second::skip(state.s2, second, times);
  }
};

}  // namespace random
}  // namespace __weft
