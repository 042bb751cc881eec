// Philox4x32-10, from Salmon, Moraes, Dror and Shaw's "Parallel random numbers: as easy as 1, 2, 3"
// (2011).
#pragma once

#include "conversions.h"

namespace __weft {
namespace random {

__WEFT_RANDOM unsigned high_product(unsigned long long a, unsigned b) {
  return static_cast<unsigned>(a * b >> 32);
}

/// `Words` has x, y, z and w.
template <class Words>
__WEFT_RANDOM void encrypt(Words& block, unsigned low_key, unsigned high_key) {
  __WEFT_UNROLL
  for (int round = 0; round < 10; ++round) {
    const unsigned x = block.x, z = block.z;
    block.x = high_product(0xcd9e8d57u, z) ^ block.y ^ low_key;
    block.y = 0xcd9e8d57u * z;
    block.z = high_product(0xd2511f53u, x) ^ block.w ^ high_key;
    block.w = 0xd2511f53u * x;
    low_key += 0x9e3779b9u;
    high_key += 0xbb67ae85u;
  }
}

template <class Words>
__WEFT_RANDOM Words philox(Words counter, unsigned low_key, unsigned high_key) {
  encrypt(counter, low_key, high_key);
  return counter;
}

/// A state has a `key`, a counter `ctr` of 128 bits, the block `output` that those two give, and in
/// `STATE` how many words of that have been drawn.
class Philox : public UniformFromBits<Philox> {
 public:
  /// A skip must follow, to make the first block.
  template <class State>
  static __WEFT_RANDOM void seed(State& state, unsigned long long seed) {
    state.key.x = static_cast<unsigned>(seed);
    state.key.y = static_cast<unsigned>(seed >> 32);
    state.ctr.x = state.ctr.y = state.ctr.z = state.ctr.w = 0;
    state.STATE = 0;
  }

  template <class State>
  static __WEFT_RANDOM unsigned next(State& state) {
    const unsigned bits =
        pick(state.STATE, state.output.x, state.output.y, state.output.z, state.output.w);
    if (++state.STATE == 4) {
      state.STATE = 0;
      next_block(state);
    }
    return bits;
  }

  /// The same as four draws.
  template <class State>
  static __WEFT_RANDOM auto next_four(State& state) -> decltype(state.output) {
    const auto old = state.output;
    next_block(state);
    const auto fresh = state.output;
    return {pick(state.STATE, old.x, old.y, old.z, old.w),
            pick(state.STATE, old.y, old.z, old.w, fresh.x),
            pick(state.STATE, old.z, old.w, fresh.x, fresh.y),
            pick(state.STATE, old.w, fresh.x, fresh.y, fresh.z)};
  }

  template <class State>
  static __WEFT_RANDOM void skip(State& state, unsigned long long draws) {
    const unsigned words = state.STATE + draws % 4;
    state.STATE = words % 4;
    const bool carry = add(state.ctr.x, state.ctr.y, draws / 4 + words / 4);
    skip_subsequences(state, carry);
  }

  /// Each has 2^64 blocks.
  template <class State>
  static __WEFT_RANDOM void skip_subsequences(State& state, unsigned long long count) {
    add(state.ctr.z, state.ctr.w, count);
    state.output = philox(state.ctr, state.key.x, state.key.y);
  }

 private:
  /// Indexing would keep the state out of registers.
  static __WEFT_RANDOM unsigned pick(unsigned index, unsigned a, unsigned b, unsigned c,
                                     unsigned d) {
    const unsigned early = index & 1 ? b : a;
    const unsigned late = index & 1 ? d : c;
    return index & 2 ? late : early;
  }

  /// Returns the carry.
  static __WEFT_RANDOM bool add(unsigned& low, unsigned& high, unsigned long long amount) {
    const unsigned long long sum = (static_cast<unsigned long long>(high) << 32 | low) + amount;
    low = static_cast<unsigned>(sum);
    high = static_cast<unsigned>(sum >> 32);
    return sum < amount;
  }

  template <class State>
  static __WEFT_RANDOM void next_block(State& state) {
    state.ctr.x += 1;
    state.ctr.y += state.ctr.x == 0;
    state.ctr.z += (state.ctr.x | state.ctr.y) == 0;
    state.ctr.w += (state.ctr.x | state.ctr.y | state.ctr.z) == 0;
    state.output = philox(state.ctr, state.key.x, state.key.y);
  }
};

/// Lends the words of a block to a distribution, as if it were a state.
struct Block : UniformFromBits<Block> {
  unsigned words[4];
  int drawn;

  template <class Words>
  __WEFT_RANDOM explicit Block(const Words& block)
      : words{block.x, block.y, block.z, block.w}, drawn(0) {}

  static __WEFT_RANDOM unsigned next(Block& block) { return block.words[block.drawn++]; }
};

}  // namespace random
}  // namespace __weft
