#include "gather_scatter/support.hpp"

namespace weft::test {

Mesh::Mesh(const std::function<Ids(int rank)>& ids_of) : ids(ranks()) {
  for (int each = 0; each < ranks(); ++each) {
    ids[each] = ids_of(each);
  }
}

Mesh Mesh::random(unsigned seed, std::size_t points, double flagged) {
  return Mesh([=](int of_rank) {
    std::mt19937 random((seed * 1000) + of_rank);
    Ids ids(points + (7 * of_rank));
    for (std::int64_t& id : ids) {
      id = static_cast<std::int64_t>(random() % (points * ranks() / 3));
      id *= id % 11 == 0 ? 0 : std::bernoulli_distribution(flagged)(random) ? -1 : 1;
    }
    return ids;
  });
}

Mesh Mesh::strips(int elements, int side) {
  return Mesh([=](int of_rank) {
    Ids ids;
    const int column = (ranks() * (side - 1)) + 1;
    for (int point = 0; point < elements * side * side; ++point) {
      const int along = (point / side / side * (side - 1)) + (point / side % side);
      ids.push_back(1 + (along * column) + (of_rank * (side - 1)) + (point % side));
    }
    return ids;
  });
}

Mesh Mesh::one_way_ring() {
  return Mesh(
      [](int of_rank) { return Ids{of_rank + 1, -(((of_rank + ranks() - 1) % ranks()) + 1)}; });
}

testing::AssertionResult sums_rightly(GatherScatter& assembly, const Mesh& mesh, unsigned seed,
                                      Direction direction) {
  std::vector<double> values = inputs<double>(mesh.own().size(), seed);
  assembly.apply(values, Reduction::sum, direction);
  const std::vector<double> right = expected<double>(mesh, seed, Reduction::sum, direction);
  const auto [got, wanted] = std::ranges::mismatch(values, right);
  if (got == values.end()) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure()
         << "point " << got - values.begin() << " has " << *got << " and not " << *wanted;
}

}  // namespace weft::test
