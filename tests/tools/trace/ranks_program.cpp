// Ranks to trace. Each sends one message of every kind to the next. With an argument, rank 1 then
// fails while the others wait for it.

#include <unistd.h>

#include <array>
#include <atomic>
#include <thread>
#include <vector>
#include <weft/comm.hpp>
#include <weft/gather_scatter.hpp>

using namespace weft::comm;

int main(int argc, char** /*argv*/) {
  auto world = Communicator::world();
  const int next = (world.rank() + 1) % world.size();
  const int previous = (world.rank() + world.size() - 1) % world.size();

  std::vector<char> out(100'000);
  std::vector<char> in(200'000);
  for (const std::size_t bytes : {std::size_t{100}, out.size()}) {
    Event received = world.receive(in, any_source, any_tag);
    world.send(std::span(out).first(bytes), next, 5).wait();
    received.wait();
  }

  std::atomic<bool> has_heard = false;
  world.set_handler(4, [&](Message& /*message*/) { has_heard = true; });
  world.send_active(4, {}, std::span(out).first(10), next).wait();
  while (!has_heard) {
    std::this_thread::yield();
  }

  auto window = Window<char>::allocate(world, 64);
  window.put(std::span(out).first(48), next, 0, Notice{2}).wait();
  window.wait(previous, Notice{2}).wait();

  const std::array<std::int64_t, 2> ids{world.rank() + 1, next + 1};
  std::array<double, 2> values{1, 1};
  GatherScatter(world, ids).apply(values, Reduction::sum);

  world.barrier().wait();
  if (argc > 1) {
    if (world.rank() == 1) {
      _exit(3);
    }
    pause();
  }
}
