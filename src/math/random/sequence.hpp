#pragma once

#include <cstdint>
#include <memory>

#include "math/random/request.hpp"

namespace weft::math::random {

enum class Engine : std::uint8_t { xorwow, mrg32k3a, philox };

/// How a sequence is woven from lanes, each a state of its own, which take turns to give values.
struct Layout {
  Engine engine;
  unsigned lanes;
  /// Lane n starts at subsequence n of the seed, or else has a seed of its own.
  bool has_seed_per_lane = false;
};

/// How many values a lane gives in a turn. Philox always gives a block's worth, and the others
/// give normal values in pairs.
constexpr unsigned turn_size(Engine engine, bool is_normal = false) {
  if (engine == Engine::philox) {
    return 4;
  }
  return is_normal ? 2 : 1;
}

/// A pseudorandom sequence, and how far it has got. Threads may share it.
class Sequence {
 public:
  /// It starts as if `offset` words had been drawn. Lanes are seeded when they are first needed.
  static std::shared_ptr<Sequence> make(Layout layout, Word64 seed, Word64 offset);

  virtual ~Sequence() = default;

  /// A rough guess, for seed_lanes.
  [[nodiscard]] virtual Time time_to_seed() const = 0;
  virtual void seed_lanes() = 0;

  /// Only Philox can stop within a turn. No engine gives 64-bit words.
  virtual void fill(const Request& request) = 0;
};

}  // namespace weft::math::random
