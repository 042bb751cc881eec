#include <csignal>
#include <cstdlib>
#include <ctime>
#include <thread>

#include "comm/faults/scene.hpp"

namespace weft::test {
namespace {

constexpr auto deadline = 2s;
constexpr double deadline_seconds = 2;

double processor_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

/// With five ranks, some have not yet connected to the victim, unless they do so first.
void expect_loss_at_the_deadline(const std::function<Clock::time_point(Scene&)>& silence,
                                 bool connects_first) {
  Scene scene(deadline);
  std::array<std::int64_t, 2> memory{};
  Window<std::int64_t> window(scene.world, memory);
  if (std::int64_t first = 0; connects_first) {
    window.get(one(first), victim, 0).wait();
    scene.world.barrier().wait();
  }
  scene.keep_the_victim_here();
  const auto silenced = silence(scene);
  const std::vector<char> bytes(eager_limit);
  for (int count = 0; count < 1000; ++count) {  // Fills the queues.
    scene.world.send(bytes, victim, 9);
  }
  const Operations operations(scene.world, window);
  const auto started = Clock::now();
  const double processor_before = processor_seconds();

  operations.expect_all_to_fail();

  // The silence counts from the victim's last sign of life, which came just before.
  EXPECT_GT(seconds_since(silenced), deadline_seconds * 0.7);
  EXPECT_LT(seconds_since(started), deadline_seconds + 1.5);
  EXPECT_LT(processor_seconds() - processor_before, deadline_seconds / 4) << "it should sleep";
  EXPECT_EQ(scene.meet(42), 42);
  scene.signal_the_victim(SIGKILL);
}

TEST(Stop, FailsEveryPendingOperationAtTheDeadline) {
  expect_loss_at_the_deadline(&Scene::stop_the_victim, false);
}

/// namespaces.sh puts the victim alone behind this link. A new connection over it fails at once.
TEST(Cut, FailsEveryPendingOperationAtTheDeadline) {
  expect_loss_at_the_deadline(
      [](Scene& scene) {
        // NOLINTNEXTLINE(bugprone-command-processor)
        return scene.at_once([] { EXPECT_EQ(std::system("ip link set data down"), 0); });
      },
      true);
}

TEST(Stop, IsNoLossIfItEndsBeforeTheDeadlineAndNorIsBeingBusy) {
  Scene scene(deadline);
  int number = 0;
  if (scene.is_victim()) {
    std::this_thread::sleep_for(deadline * 1.5);
    number = 7;
    for (int rank = 0; rank < scene.world.size(); ++rank) {
      scene.world.send(one(number), rank, 0).wait();
    }
  } else {
    scene.stop_the_victim();
    std::this_thread::sleep_for(deadline / 4.0);
    scene.signal_the_victim(SIGCONT);
  }
  scene.world.receive(one(number), victim, 0).wait();
  EXPECT_EQ(number, 7);
  scene.world.barrier().wait();
}

}  // namespace
}  // namespace weft::test
