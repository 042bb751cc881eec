// One dimension of Sobol's sequence, in Antonov and Saleev's order: that of the Gray code.
#pragma once

#include "elementary.h"

namespace __weft {
namespace random {

/// A state has the `direction_vectors`, the first point `c`, and the next point `x` with its index
/// `i`.
template <class Word>
struct Sobol {
  static constexpr int bits = 8 * sizeof(Word);

  static __WEFT_RANDOM Word point_at(Word index, const Word* directions, Word first) {
    Word point = first;
    for (Word code = index ^ index >> 1; code != 0; code >>= 1, ++directions) {
      if (code & 1) point ^= *directions;
    }
    return point;
  }

  /// The direction that leads on from the point of that index. After the last, the first recurs.
  static __WEFT_RANDOM int direction_after(Word index) {
    return __builtin_ctzll(Word(~index) | Word(1) << (bits - 1));
  }

  template <class State>
  static __WEFT_RANDOM void start(State& state, const Word* directions, Word first, Word offset) {
    for (int bit = 0; bit < bits; ++bit) state.direction_vectors[bit] = directions[bit];
    state.c = first;
    state.i = 0;
    skip(state, offset);
  }

  template <class State>
  static __WEFT_RANDOM Word next(State& state) {
    const Word point = state.x;
    state.x ^= state.direction_vectors[direction_after(state.i++)];
    return point;
  }

  template <class State>
  static __WEFT_RANDOM void skip(State& state, unsigned long long draws) {
    state.i += static_cast<Word>(draws);
    state.x = point_at(state.i, state.direction_vectors, state.c);
  }
};

}  // namespace random
}  // namespace __weft
