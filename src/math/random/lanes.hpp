#pragma once

#include <curand/mrg32k3a.h>
#include <curand/philox.h>
#include <curand/xorwow.h>

#include <array>
#include <bit>
#include <cstddef>
#include <type_traits>

#include "math/random/request.hpp"
#include "math/random/sequence.hpp"
#include "math/vectorised.hpp"

/// The states of a sequence's lanes, stored so that neighbours take their turns in one vector.
namespace weft::math::random {

namespace kernel = __weft::random;

/// Bits, or a uniform value.
template <class Value, class Source, class State>
[[gnu::always_inline]] inline Value draw(State& state) {
  if constexpr (std::is_integral_v<Value>) {
    return Source::next(state);
  } else {
    return Source::uniform(state, kernel::As<Value>());
  }
}

/// A lane of an engine that steps from each draw to the next.
template <class Source, Engine Name>
struct SteppingLane {
  static constexpr Engine engine = Name;
  Source::Words words;

  void seed(Word64 seed) { Source::seed(words, seed); }
  void skip_subsequences(Word64 count) { Source::skip_subsequences(words, count); }
  void skip_turns(Word64 count) { Source::skip(words, count); }

  template <unsigned Size, class Value>
  [[gnu::always_inline]] void take_turn(Value* values) {
    for (unsigned index = 0; index < Size; ++index) {
      values[index] = draw<Value, Source>(words);
    }
  }
};

using XorwowLane = SteppingLane<kernel::Xorwow, Engine::xorwow>;
using MrgLane = SteppingLane<kernel::Mrg32k3a, Engine::mrg32k3a>;

/// It stops only between blocks, so it keeps none.
struct PhiloxLane {
  static constexpr Engine engine = Engine::philox;
  unsigned low_key, high_key;
  unsigned low_block, high_block;
  unsigned subsequence;

  void seed(Word64 seed) {
    *this = {static_cast<unsigned>(seed), static_cast<unsigned>(seed >> 32)};
  }
  void skip_subsequences(Word64 count) { subsequence += static_cast<unsigned>(count); }
  void skip_turns(Word64 count) {
    const Word64 block = (Word64{high_block} << 32 | low_block) + count;
    low_block = static_cast<unsigned>(block);
    high_block = static_cast<unsigned>(block >> 32);
  }

  template <unsigned Size, class Value>
  [[gnu::always_inline]] void take_turn(Value* values) {
    struct Counter {
      unsigned x, y, z, w;
    };
    constexpr unsigned per_block = sizeof(Counter) / sizeof(Value);
    __WEFT_UNROLL
    for (unsigned first = 0; first < Size; first += per_block) {
      // Passed by value, the words would be packed in pairs, which does not vectorise.
      Counter counter{low_block, high_block, subsequence, 0};
      kernel::encrypt(counter, low_key, high_key);
      kernel::Block block(counter);
      high_block += ++low_block == 0 ? 1 : 0;
      __WEFT_UNROLL
      for (unsigned index = 0; index < per_block; ++index) {
        values[first + index] = draw<Value, kernel::Block>(block);
      }
    }
  }
};

/// Few enough lanes to stay in the first cache, and enough to write long runs.
inline constexpr std::size_t tile_lanes = 256;

template <class Lane>
class alignas(64) Tile {
 public:
  [[gnu::always_inline]] [[nodiscard]] Lane get(std::size_t lane) const {
    Words words;
    __WEFT_UNROLL
    for (std::size_t word = 0; word < words.size(); ++word) {
      words[word] = rows_[word][lane];
    }
    return std::bit_cast<Lane>(words);
  }

  [[gnu::always_inline]] void set(std::size_t lane, const Lane& state) {
    const auto words = std::bit_cast<Words>(state);
    __WEFT_UNROLL
    for (std::size_t word = 0; word < words.size(); ++word) {
      rows_[word][lane] = words[word];
    }
  }

  /// Each of `count` lanes, from `first` on, writes `Size` values.
  template <unsigned Size, class Value>
  void take_turns(std::size_t first, std::size_t count, Value* values) {
    vectorised([this, first, count, values] { run<Size>(first, count, values); });
  }

 private:
  using Words = std::array<unsigned, sizeof(Lane) / sizeof(unsigned)>;

  template <unsigned Size, class Value>
  [[gnu::always_inline]] void run(std::size_t first, std::size_t count, Value* __restrict values) {
    for (std::size_t index = 0; index < count; ++index) {
      Lane lane = get(first + index);
      lane.template take_turn<Size>(values + index * Size);
      set(first + index, lane);
    }
  }

  std::array<std::array<unsigned, tile_lanes>, std::tuple_size_v<Words>> rows_;
};

}  // namespace weft::math::random
