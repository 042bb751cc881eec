// Counts the ranks. It is built as C++ and as CUDA, in each way that users can find Weft.

#include <cstdio>
#include <weft/gather_scatter.hpp>

int main() {
  using namespace weft::comm;
  Communicator world = Communicator::world();
  const std::int64_t id = 1;
  int count = GatherScatter(world, one(id)).multiplicity().front();
  world.all_reduce(one(count), one(count), Reduction::min).wait();
  std::printf("counted %d\n", count);
}
