// Counts the ranks. It is built as C++ and as CUDA, in each way that users can find Weft.

#include <cstdio>
#include <weft/comm.hpp>

int main() {
  using namespace weft::comm;
  Communicator world = Communicator::world();
  int count = 1;
  world.all_reduce(one(count), one(count), Reduction::sum).wait();
  std::printf("counted %d\n", count);
}
