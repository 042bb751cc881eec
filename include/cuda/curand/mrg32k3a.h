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

  /// The state after it is a sum of this one and the next two.
  static __WEFT_RANDOM void jump(unsigned (&s)[3], const Jump& by) {
    const unsigned s3 = after(s[0], s[1], s[2]);
    const unsigned s4 = after(s[1], s[2], s3);
    s[0] = combine(by, s[0], s[1], s[2]);
    s[1] = combine(by, s[1], s[2], s3);
    s[2] = combine(by, s[2], s3, s4);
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

  static __WEFT_RANDOM unsigned combine(const Jump& by, unsigned s0, unsigned s1, unsigned s2) {
    return reduce(fold(Wide(by.constant) * s0) + fold(Wide(by.linear) * s1) +
                  fold(Wide(by.quadratic) * s2));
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
    skip_powers(state, 0, draws);
  }

  template <class State>
  static __WEFT_RANDOM void skip_subsequences(State& state, unsigned long long count) {
    skip_powers(state, 76, count);
  }

  template <class State>
  static __WEFT_RANDOM void skip_sequences(State& state, unsigned long long count) {
    skip_powers(state, 127, count);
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

  /// Skips `count` times 2^`power` draws.
  template <class State>
  static __WEFT_RANDOM void skip_powers(State& state, int power, unsigned long long count) {
    static const struct {
      First::Jump first;
      Second::Jump second;
    } jumps[] = {
#include "mrg32k3a_jumps.def"
    };
    // The state is often in memory, and these stay in registers.
    unsigned s1[3] = {state.s1[0], state.s1[1], state.s1[2]};
    unsigned s2[3] = {state.s2[0], state.s2[1], state.s2[2]};
    for (; count != 0; count /= 2, ++power) {
      if (count % 2 != 0) {
        First::jump(s1, jumps[power].first);
        Second::jump(s2, jumps[power].second);
      }
    }
    __WEFT_UNROLL
    for (int i = 0; i < 3; ++i) {
      state.s1[i] = s1[i];
      state.s2[i] = s2[i];
    }
  }
};

}  // namespace random
}  // namespace __weft
