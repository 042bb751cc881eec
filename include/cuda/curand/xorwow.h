// Marsaglia's XORWOW, from "Xorshift RNGs" (2003), with cuRAND's seeding.
#pragma once

#include "conversions.h"

namespace __weft {
namespace random {

/// A state has five words `v`, which step linearly over GF(2), and a counter `d`.
class Xorwow : public UniformFromBits<Xorwow> {
 public:
  struct Words {
    unsigned d, v[5];
  };

  template <class State>
  static __WEFT_RANDOM void seed(State& state, unsigned long long seed) {
    const unsigned low = 1099087573u * (static_cast<unsigned>(seed) ^ 0xaad26b49u);
    const unsigned high = 2591861531u * (static_cast<unsigned>(seed >> 32) ^ 0xf7dcefddu);
    state.d = 6615241u + low + high;
    state.v[0] = 123456789u + low;
    state.v[1] = 362436069u ^ low;
    state.v[2] = 521288629u + high;
    state.v[3] = 88675123u ^ high;
    state.v[4] = 5783321u + low;
  }

  template <class State>
  static __WEFT_RANDOM unsigned next(State& state) {
    step(state.v);
    state.d += increment;
    return state.v[4] + state.d;
  }

  template <class State>
  static __WEFT_RANDOM void skip(State& state, unsigned long long draws) {
    static const Polynomial jumps[] = {
#include "xorwow_offsets.def"
    };
    // So few steps are quicker than a jump.
    for (unsigned left = draws % 256; left > 0; --left) step(state.v);
    jump_by_digits(state.v, jumps, draws / 256);
    state.d += increment * static_cast<unsigned>(draws);
  }

  /// Each has 2^67 draws, which bring the counter back to where it was.
  template <class State>
  static __WEFT_RANDOM void skip_subsequences(State& state, unsigned long long count) {
    static const Polynomial jumps[] = {
#include "xorwow_subsequences.def"
    };
    jump_by_digits(state.v, jumps, count);
  }

 private:
  static constexpr unsigned increment = 362437;

  /// For a jump of n steps, this is x^n modulo the step's characteristic polynomial. The state
  /// after them is the sum of those of the next 160 states that its terms pick.
  using Polynomial = unsigned[5];

  static __WEFT_RANDOM void step(unsigned (&v)[5]) {
    const unsigned oldest = v[0] ^ v[0] >> 2;
    // A loop would become a memmove, which keeps the state out of registers.
    v[0] = v[1];
    v[1] = v[2];
    v[2] = v[3];
    v[3] = v[4];
    v[4] ^= v[4] << 4 ^ oldest ^ oldest << 1;
  }

  static __WEFT_RANDOM void jump(unsigned (&v)[5], const Polynomial& polynomial) {
    unsigned ahead[5] = {v[0], v[1], v[2], v[3], v[4]};
    unsigned sum[5] = {};
    for (int word = 0; word < 5; ++word) {
      const unsigned terms = polynomial[word];
      __WEFT_UNROLL
      for (int term = 0; term < 32; ++term) {
        const unsigned mask = 0 - (terms >> term & 1);
        __WEFT_UNROLL
        for (int i = 0; i < 5; ++i) sum[i] ^= ahead[i] & mask;
        step(ahead);
      }
    }
    __WEFT_UNROLL
    for (int i = 0; i < 5; ++i) v[i] = sum[i];
  }

  /// `jumps` has 15 rows for each hexadecimal place. So threads with different counts run the same
  /// code, and a million of them need only five jumps each.
  static __WEFT_RANDOM void jump_by_digits(unsigned (&v)[5], const Polynomial* jumps,
                                           unsigned long long count) {
    for (; count != 0; count /= 16, jumps += 15) {
      if (count % 16 != 0) jump(v, jumps[count % 16 - 1]);
    }
  }
};

}  // namespace random
}  // namespace __weft
