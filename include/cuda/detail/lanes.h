// Exchanges between the lanes of a warp, for values of any type.
#pragma once

#include "../device_launch_parameters.h"
#include "integer_intrinsics.h"

namespace __weft {

constexpr unsigned all_lanes = ~0U;

__WEFT_DEVICE unsigned rank_in_block() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}
__WEFT_DEVICE unsigned lane() { return rank_in_block() % warpSize; }
__WEFT_DEVICE unsigned lanes_below() { return (1U << lane()) - 1; }

// The lanes of the aligned run of `count` that holds lane `member`. `count` is a power of two.
__WEFT_DEVICE unsigned run_of_lanes(unsigned member, unsigned count) {
  return all_lanes >> (warpSize - count) << (member & (warpSize - count));
}

// The lane that each kind of shuffle reads, when the warp is cut into segments of `width`.
__WEFT_DEVICE unsigned lane_at(unsigned index, unsigned width) {
  return (lane() & ~(width - 1)) | (index & (width - 1));
}
__WEFT_DEVICE unsigned lane_up(unsigned delta, unsigned width) {
  return (lane() & (width - 1)) >= delta % warpSize ? lane() - delta % warpSize : lane();
}
__WEFT_DEVICE unsigned lane_down(unsigned delta, unsigned width) {
  return (lane() & (width - 1)) + delta % warpSize < width ? lane() + delta % warpSize : lane();
}
__WEFT_DEVICE unsigned lane_xor(unsigned bits, unsigned width) {
  const unsigned other = lane() ^ bits % warpSize;
  return other <= (lane() | (width - 1)) ? other : lane();
}

enum class Route { direct, at, up, down, across };

template <Route route>
__WEFT_DEVICE unsigned shuffle_word(unsigned mask, unsigned word, unsigned selector,
                                    unsigned width) {
  return __weft_warp_shuffle(mask, word,
                             route == Route::at       ? lane_at(selector, width)
                             : route == Route::up     ? lane_up(selector, width)
                             : route == Route::down   ? lane_down(selector, width)
                             : route == Route::across ? lane_xor(selector, width)
                                                      : selector);
}

template <class Value>
struct Words {
  static constexpr unsigned count = (sizeof(Value) + 3) / 4;

  __WEFT_DEVICE explicit Words(const Value& value) { __builtin_memcpy(word, &value, sizeof value); }

  unsigned word[count] = {};
};

// A loop that holds a warp intrinsic is not unrolled, so these recurse.
template <unsigned count>
struct EachWord {
  template <Route route>
  static __WEFT_DEVICE void shuffle(unsigned mask, unsigned* words, unsigned selector,
                                    unsigned width) {
    *words = shuffle_word<route>(mask, *words, selector, width);
    EachWord<count - 1>::template shuffle<route>(mask, words + 1, selector, width);
  }
  static __WEFT_DEVICE unsigned match(unsigned mask, const unsigned* words) {
    const unsigned first = __weft_warp_match(mask, *words);
    return first & EachWord<count - 1>::match(mask, words + 1);
  }
};
template <>
struct EachWord<0> {
  template <Route>
  static __WEFT_DEVICE void shuffle(unsigned, unsigned*, unsigned, unsigned) {}
  static __WEFT_DEVICE unsigned match(unsigned, const unsigned*) { return all_lanes; }
};

template <Route route = Route::direct, class Value>
__WEFT_DEVICE Value shuffle(unsigned mask, Value value, unsigned selector,
                            unsigned width = warpSize) {
  Words<Value> words(value);
  EachWord<Words<Value>::count>::template shuffle<route>(mask, words.word, selector, width);
  __builtin_memcpy(static_cast<void*>(&value), words.word, sizeof value);
  return value;
}

template <class Value>
__WEFT_DEVICE unsigned match(unsigned mask, const Value& value) {
  return EachWord<Words<Value>::count>::match(mask, Words<Value>(value).word);
}

// Combines the values of any set of living lanes, in their order, and gives each lane the result.
// After a round, every member holds the total of its run, so any member can speak for a run.
template <class Value, class Combine>
__WEFT_DEVICE Value reduce_lanes(unsigned members, Value value, Combine&& combine) {
  for (unsigned run = 1; run < warpSize; run *= 2) {
    const unsigned others = members & run_of_lanes(lane() ^ run, run);
    const Value other = shuffle(members, value, others != 0 ? __ffs(others) - 1 : lane());
    const bool is_first = (lane() & run) == 0;
    if (others != 0) value = combine(is_first ? value : other, is_first ? other : value);
  }
  return value;
}

}  // namespace __weft
