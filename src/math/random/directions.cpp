#include "math/random/directions.hpp"

#include <curand/philox.h>

#include <algorithm>
#include <bit>

#include "math/random/request.hpp"

namespace weft::math::random {
namespace {

struct Definition {
  /// Primitive over GF(2). Bit k is the coefficient of x^k.
  unsigned polynomial;
  /// As many as its degree.
  unsigned initial[18];
};

constexpr Definition definitions[sobol_dimensions] = {
#include "joe_kuo.def"
};

constexpr Word64 top_bit = Word64{1} << 63;

Directions<Word64> plain_directions(const Definition& definition) {
  const unsigned degree = std::bit_width(definition.polynomial) - 1;
  Directions<Word64> directions;
  for (unsigned index = 0; index < directions.size(); ++index) {
    if (degree == 0) {
      directions[index] = top_bit >> index;
    } else if (index < degree) {
      directions[index] = definition.initial[index] * (top_bit >> index);
    } else {
      Word64 sum = directions[index - degree] >> degree;
      for (unsigned power = 0; power < degree; ++power) {
        sum ^= directions[index - degree + power] * (definition.polynomial >> power & 1);
      }
      directions[index] = sum;
    }
  }
  return directions;
}

Word64 random_bits(unsigned dimension, unsigned index) {
  const struct {
    unsigned x, y, z, w;
  } counter{dimension, index, 0, 0};
  const auto block = __weft::random::philox(counter, 0, 0);
  return Word64{block.x} << 32 | block.y;
}

/// Each digit flips a random choice of the less significant ones. That only shuffles intervals, so
/// the points stay as evenly spread as they were.
void scramble(Directions<Word64>& directions, unsigned dimension) {
  Directions<Word64> flips;
  for (unsigned bit = 0; bit < flips.size(); ++bit) {
    flips[bit] = (random_bits(dimension, bit) | top_bit) >> (63 - bit);
  }
  for (Word64& direction : directions) {
    Word64 sum = 0;
    for (Word64 left = direction; left != 0; left &= left - 1) {
      sum ^= flips[std::countr_zero(left)];
    }
    direction = sum;
  }
}

template <class Word>
Word high_part(Word64 word) {
  return static_cast<Word>(word >> (64 - std::numeric_limits<Word>::digits));
}

}  // namespace

template <class Word>
Directions<Word> directions_of(unsigned dimension, bool is_scrambled) {
  Directions<Word64> wide = plain_directions(definitions[dimension]);
  if (is_scrambled) {
    scramble(wide, dimension);
  }
  Directions<Word> directions;
  std::transform(wide.begin(), wide.begin() + directions.size(), directions.begin(),
                 high_part<Word>);
  return directions;
}

template <class Word>
Word scramble_constant_of(unsigned dimension) {
  return high_part<Word>(random_bits(dimension, 64));
}

template Directions<Word32> directions_of<Word32>(unsigned, bool);
template Directions<Word64> directions_of<Word64>(unsigned, bool);
template Word32 scramble_constant_of<Word32>(unsigned);
template Word64 scramble_constant_of<Word64>(unsigned);

}  // namespace weft::math::random
