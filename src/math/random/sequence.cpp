#include "math/random/sequence.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <vector>

#include "base/error.hpp"
#include "math/random/lanes.hpp"
#include "math/random/shaping.hpp"

namespace weft::math::random {
namespace {

/// How far apart cuRAND puts the seeds of neighbouring lanes, when each has its own.
constexpr Word64 seed_spacing = 3133713;

template <class Lane>
class SequenceOf final : public Sequence {
 public:
  SequenceOf(Layout layout, Word64 seed, Word64 offset)
      : layout_(layout),
        seed_(seed),
        skipped_turns_(offset / plain_turn),
        tiles_(layout.lanes / tile_lanes),
        next_lane_(skipped_turns_ % layout.lanes),
        given_(offset % plain_turn) {}

  [[nodiscard]] Time time_to_seed() const override {
    return Time(Lane::engine == Engine::xorwow ? 500 : 20) * layout_.lanes;
  }

  void seed_lanes() override {
    const std::scoped_lock lock(mutex_);
    for_tiles(0, tiles_.size(), Time(), [](Tile<Lane>&, std::size_t) {});
  }

  void fill(const Request& request) override {
    const std::scoped_lock lock(mutex_);
    std::visit([&](const auto& each) { answer(each, time_of(request)); }, request);
  }

 private:
  static constexpr unsigned plain_turn = turn_size(Lane::engine);

  template <class Value>
  using Shape = std::function<void(std::span<Value>)>;

  void answer(const Bits<Word32>& request, Time time) { give<plain_turn>(request.values, time); }

  static void answer(const Bits<Word64>& /*request*/, Time /*time*/) {
    fail(Cause::unsupported, "a pseudorandom generator gives only 32-bit words");
  }

  template <class Real>
  void answer(const Uniform<Real>& request, Time time) {
    give<plain_turn>(request.values, time);
  }

  template <class Real>
  void answer(const Normal<Real>& request, Time time) {
    give<turn_size(Lane::engine, true), Real>(request.values, time, [&](std::span<Real> values) {
      make_normal(values);
      rescale(values, request);
    });
  }

  void answer(const Poisson& request, Time time) {
    give<plain_turn, unsigned>(request.values, time, [&](std::span<unsigned> values) {
      make_poisson(values, *request.table);
    });
  }

  /// Fills `values` in turns of `Size`. They are bits or uniform until `shape` has changed them.
  template <unsigned Size, class Value>
  void give(std::span<Value> values, Time time, const Shape<Value>& shape = [](auto) {}) {
    if (given_ != 0) {
      values = values.subspan(give_part_of_turn<Size>(values, shape));
    }
    const std::size_t turns = values.size() / Size;
    if (turns > 0) {
      give_turns<Size>(values.data(), turns, time, shape);
    }
    if (values.size() % Size != 0) {
      give_part_of_turn<Size>(values.subspan(turns * Size), shape);
    }
  }

  /// Returns how many values it gave. The lane moves on only when its whole turn has been given.
  template <unsigned Size, class Value>
  std::size_t give_part_of_turn(std::span<Value> values, const Shape<Value>& shape) {
    Tile<Lane>& tile = seeded_tile(next_lane_ / tile_lanes);
    Lane lane = tile.get(next_lane_ % tile_lanes);
    std::array<Value, Size> turn;
    lane.template take_turn<Size>(turn.data());
    shape(turn);
    const std::size_t count = std::min(values.size(), Size - given_);
    std::copy_n(turn.begin() + given_, count, values.begin());
    given_ += count;
    if (given_ == Size) {
      tile.set(next_lane_ % tile_lanes, lane);
      next_lane_ = (next_lane_ + 1) % layout_.lanes;
      given_ = 0;
    }
    return count;
  }

  /// A tile takes its turns of every round at once, while its states are in the cache.
  template <unsigned Size, class Value>
  void give_turns(Value* values, std::size_t turns, Time time, const Shape<Value>& shape) {
    // Turns are counted from the start of the round that is under way.
    const std::size_t begin = next_lane_;
    const std::size_t end = begin + turns;
    const std::size_t first_tile = begin / tile_lanes;
    const std::size_t tiles = std::min((end - 1) / tile_lanes + 1 - first_tile, tiles_.size());
    for_tiles(first_tile, tiles, time, [&](Tile<Lane>& tile, std::size_t index) {
      for (std::size_t start = index * tile_lanes; start < end; start += layout_.lanes) {
        const std::size_t first = std::max(start, begin);
        const std::size_t count = std::min(start + tile_lanes, end) - first;
        Value* const run = values + (first - begin) * Size;
        tile.template take_turns<Size>(first - start, count, run);
        shape({run, count * Size});
      }
    });
    next_lane_ = end % layout_.lanes;
  }

  /// Visits `count` tiles in parallel. Indices past the last go round again.
  void for_tiles(std::size_t first, std::size_t count, Time time,
                 const std::function<void(Tile<Lane>&, std::size_t index)>& visit) {
    for (std::size_t index = first; index < first + count; ++index) {
      if (!tiles_[index % tiles_.size()]) {
        time += time_to_seed() / tiles_.size();
      }
    }
    parallel_for(static_cast<std::int64_t>(count), time, [&](std::int64_t from, std::int64_t run) {
      for (std::size_t index = first + from; index < first + from + run; ++index) {
        visit(seeded_tile(index % tiles_.size()), index);
      }
    });
  }

  Tile<Lane>& seeded_tile(std::size_t index) {
    std::unique_ptr<Tile<Lane>>& tile = tiles_[index];
    if (!tile) {
      tile = std::make_unique<Tile<Lane>>();
      Lane lane;
      for (std::size_t place = 0; place < tile_lanes; ++place) {
        const std::size_t number = index * tile_lanes + place;
        if (place == 0 || layout_.has_seed_per_lane) {
          lane = at_skipped_round(number);
        } else {
          lane.skip_subsequences(1);
        }
        Lane ready = lane;
        ready.skip_turns(number < skipped_turns_ % layout_.lanes ? 1 : 0);
        tile->set(place, ready);
      }
    }
    return *tile;
  }

  /// That lane after all the whole rounds of the offset.
  [[nodiscard]] Lane at_skipped_round(std::size_t number) const {
    Lane lane;
    lane.seed(layout_.has_seed_per_lane ? seed_ + number * seed_spacing : seed_);
    lane.skip_subsequences(layout_.has_seed_per_lane ? 0 : number);
    lane.skip_turns(skipped_turns_ / layout_.lanes);
    return lane;
  }

  const Layout layout_;
  const Word64 seed_;
  const Word64 skipped_turns_;

  std::mutex mutex_;
  std::vector<std::unique_ptr<Tile<Lane>>> tiles_;
  std::size_t next_lane_;
  std::size_t given_;  ///< Of the values of that lane's turn.
};

}  // namespace

std::shared_ptr<Sequence> Sequence::make(Layout layout, Word64 seed, Word64 offset) {
  switch (layout.engine) {
    case Engine::xorwow:
      return std::make_shared<SequenceOf<XorwowLane>>(layout, seed, offset);
    case Engine::mrg32k3a:
      return std::make_shared<SequenceOf<MrgLane>>(layout, seed, offset);
    case Engine::philox:
      break;
  }
  return std::make_shared<SequenceOf<PhiloxLane>>(layout, seed, offset);
}

}  // namespace weft::math::random
