#pragma once

#include <cstring>
#include <functional>
#include <map>
#include <random>
#include <vector>
#include <weft/gather_scatter.hpp>

#include "comm/harness/ranks.hpp"

namespace weft::test {

using namespace comm;
using Ids = std::vector<std::int64_t>;

/// The ids of all ranks, so that each can work out its results alone.
struct Mesh {
  explicit Mesh(const std::function<Ids(int rank)>& ids_of);

  /// Some ids are 0, and about `flagged` of the others are flagged.
  static Mesh random(unsigned seed, std::size_t points, double flagged = 0);
  /// Each rank has a row of elements with `side` x `side` points, and the rows lie side by side.
  static Mesh strips(int elements, int side);
  /// Each rank has values for the next, and needs none of its.
  static Mesh one_way_ring();

  [[nodiscard]] const Ids& own() const { return ids[rank()]; }

  std::vector<Ids> ids;
};

/// Floats have all their digits, so that the order of a sum shows.
template <class T>
std::vector<T> inputs(std::size_t count, unsigned seed, int of_rank = rank()) {
  std::mt19937_64 random((seed * 1000) + of_rank);
  std::vector<T> values(count);
  for (T& value : values) {
    if constexpr (std::is_floating_point_v<T>) {
      value = std::uniform_real_distribution<T>(-1.5, 1.5)(random);
    } else {
      value = static_cast<T>(random());
    }
  }
  return values;
}

template <class T>
T combined(Reduction reduction, T a, T b) {
  using Wrapping = std::conditional_t<std::is_floating_point_v<T>, T, std::uint64_t>;
  return reduction == Reduction::min   ? std::min(a, b)
         : reduction == Reduction::max ? std::max(a, b)
         : reduction == Reduction::sum ? static_cast<T>(Wrapping(a) + Wrapping(b))
                                       : static_cast<T>(Wrapping(a) * Wrapping(b));
}

/// What `inputs` with that seed become: combined by point within a rank, and then by rank.
template <class T>
std::vector<T> expected(const Mesh& mesh, unsigned seed, Reduction reduction = Reduction::sum,
                        Direction direction = Direction::forward) {
  const auto add = [&](std::map<std::int64_t, T>& into, std::int64_t id, T value) {
    if (const auto [entry, is_new] = into.try_emplace(id, value); !is_new) {
      entry->second = combined(reduction, entry->second, value);
    }
  };
  std::map<std::int64_t, T> totals;
  for (int source = 0; source < ranks(); ++source) {
    const std::vector<T> values = inputs<T>(mesh.ids[source].size(), seed, source);
    std::map<std::int64_t, T> parts;
    for (std::size_t point = 0; const std::int64_t id : mesh.ids[source]) {
      if (id > 0 || direction == Direction::transposed) {
        add(parts, std::abs(id), values[point]);
      }
      ++point;
    }
    for (const auto& [id, part] : parts) {
      add(totals, id, part);
    }
  }
  const T neutral = reduction == Reduction::min   ? std::numeric_limits<T>::max()
                    : reduction == Reduction::max ? std::numeric_limits<T>::lowest()
                                                  : T(reduction == Reduction::product);
  std::vector<T> values = inputs<T>(mesh.own().size(), seed);
  for (std::size_t point = 0; const std::int64_t id : mesh.own()) {
    if (id > 0 || (id < 0 && direction == Direction::forward)) {
      values[point] = totals.try_emplace(std::abs(id), neutral).first->second;
    }
    ++point;
  }
  return values;
}

/// Tests that run with each method.
class EachMethod : public testing::TestWithParam<Method> {
 public:
  static std::string name(const testing::TestParamInfo<Method>& info) {
    return info.param == Method::direct ? "direct" : "staged";
  }

 protected:
  static GatherScatter make(const Mesh& mesh) { return {world(), mesh.own(), GetParam()}; }
};

/// Sums `inputs` of doubles.
testing::AssertionResult sums_rightly(GatherScatter& assembly, const Mesh& mesh, unsigned seed = 0,
                                      Direction direction = Direction::forward);

}  // namespace weft::test

#define WEFT_FOR_EACH_METHOD(Suite)   \
  class Suite : public EachMethod {}; \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(Method::direct, Method::staged), Suite::name)
