#include <random>

#include "core/host_call.hpp"
#include "devices/nvidia/simulated_gpu.hpp"
#include "support/eventually.hpp"
#include "support/expect_error.hpp"
#include "support/in_child.hpp"

namespace weft::test {
namespace {

using namespace std::chrono_literals;
using core::Outcome;
using testing::ElementsAre;

using GpuOrder = SimulatedGpu;

TEST_F(GpuOrder, AQueueIsHandedOverAtOnceAndCostsOneStreamAndNoEvents) {
  gpu.allow(0);
  for (std::uint64_t number = 1; number <= 3; ++number) {
    queue->enqueue(launch(number));
  }
  EXPECT_EQ(gpu.launches, 3);

  gpu.allow();
  queue->finish();

  EXPECT_THAT(gpu.arguments_of_runs(), ElementsAre(1, 2, 3));
  EXPECT_EQ(gpu.streams, 1);
  EXPECT_EQ(gpu.records, 0);
}

TEST_F(GpuOrder, LaterWorkDoesNotHideTheEndOfAnObservedCommand) {
  gpu.allow(0);
  const auto first = queue->enqueue(launch(1), {}, {.is_observed = true});
  const auto second = queue->enqueue(launch(2));

  gpu.allow(1);
  first->wait();
  EXPECT_FALSE(second->is_done());

  gpu.allow();
  queue->finish();
}

TEST_F(GpuOrder, AnotherQueueWaitsOnTheGpuAndNotOnTheHost) {
  gpu.allow(0);
  const auto other = make_queue(*device);
  const auto first = queue->enqueue(launch(1));
  other->enqueue(launch(2), after(*first));
  EXPECT_EQ(gpu.launches, 2);

  gpu.allow();
  other->finish();

  EXPECT_TRUE(first->is_done());
  EXPECT_THAT(gpu.arguments_of_runs(), ElementsAre(1, 2));
}

TEST_F(GpuOrder, AHostFunctionRunsBetweenKernelsThoughNobodyWaits) {
  std::vector<std::uint64_t> seen;
  queue->enqueue(launch(1));
  queue->enqueue(core::host_call([&] { seen = gpu.arguments_of_runs(); }));
  const auto last = queue->enqueue(launch(2));

  ASSERT_TRUE(eventually([&] { return last->is_done(); }));
  EXPECT_THAT(seen, ElementsAre(1));
}

TEST_F(GpuOrder, ACommandThatDoesNotRunStillEndsAfterThoseBeforeIt) {
  core::UserEvent gate;
  gate.settle(Outcome::failed);
  gpu.allow(0);
  const auto first = queue->enqueue(launch(1));
  const auto dropped = queue->enqueue(launch(2), after(gate));
  queue->enqueue(launch(3));
  EXPECT_FALSE(dropped->is_done());

  gpu.allow();
  EXPECT_EQ(dropped->wait(), Outcome::dependency_failed);
  EXPECT_TRUE(first->is_done());
  queue->finish();
  EXPECT_THAT(gpu.arguments_of_runs(), ElementsAre(1, 3));
}

TEST_F(GpuOrder, BranchesThatHaveJoinedLeaveTheirStreamsToTheNext) {
  const auto loose = make_queue(*device, {.in_order = false});
  gpu.allow(0);
  for (int round = 0; round < 10; ++round) {
    loose->enqueue(launch(1));
    loose->enqueue(launch(2));
    loose->enqueue(core::Marker{}, {}, {true, true});
  }
  EXPECT_EQ(gpu.streams, 2);

  gpu.allow();
  loose->finish();
}

TEST_F(GpuOrder, MemoryThatACommandWasLastToHoldIsFreedOnlyOnceTheGpuIsIdle) {
  gpu.allow(0);
  queue->enqueue(launch(0));
  const auto first =
      queue->enqueue(fill(std::make_shared<core::Buffer>(4), 'a'), {}, {.is_observed = true});
  queue->enqueue(launch(1));

  gpu.allow(1);
  first->wait();
  EXPECT_EQ(gpu.frees, 0);

  gpu.allow();
  queue->finish();
  EXPECT_TRUE(eventually([&] { return gpu.frees == 1; }));
}

TEST_F(GpuOrder, AFaultFailsAllThatIsInFlightAndAllThatComesLater) {
  gpu.allow(0);
  gpu.judge = [](const auto&) { return nvidia::Result::illegal_address; };
  queue->enqueue(launch(1));
  const auto second = queue->enqueue(launch(2));
  gpu.allow();

  EXPECT_THAT([&] { queue->finish(); },
              fails_with(Cause::illegal_address, "a kernel on nvidia:0 touched an address"));
  EXPECT_EQ(second->outcome(), Outcome::failed);
  EXPECT_THAT([&] { queue->run(launch(3)); },
              fails_with(Cause::illegal_address, "cannot use that GPU again"));
  EXPECT_THAT(gpu.arguments_of_runs(), ElementsAre(1));
}

TEST_F(GpuOrder, TimesComeFromTheGpusClock) {
  const auto timed = make_queue(*device, {.keeps_times = true});
  const auto first = timed->enqueue(launch(1));
  const auto second = timed->enqueue(launch(2));
  timed->finish();

  using enum core::Status;
  EXPECT_EQ(second->time_of(done) - second->time_of(running), 1ms);
  EXPECT_EQ(second->time_of(done) - first->time_of(running), 2ms);
  EXPECT_LE(first->time_of(submitted), first->time_of(running));
}

TEST_F(GpuOrder, AForkedChildIsToldThatItCannotUseTheGpu) {
  WEFT_SKIP_FORK_UNDER_TSAN();
  queue->run(launch(1));
  EXPECT_TRUE(passes_in_child([&] {
    EXPECT_THAT([&] { queue->run(launch(2)); }, fails_with(Cause::invalid_state, "was forked"));
  }));
}

TEST_F(GpuOrder, RandomCommandsRunAndEndAfterAllThatTheyFollow) {
  constexpr std::size_t commands = 3000;
  std::mt19937 random(5);  // NOLINT(bugprone-random-generator-seed)
  const std::array queues{queue, make_queue(*device), make_queue(*device, {.priority = 2}),
                          make_queue(*device, {.in_order = false})};
  std::array<std::vector<std::size_t>, queues.size()> last_of_queue;
  std::vector<std::shared_ptr<core::Task>> tasks;
  std::vector<std::vector<std::size_t>> earlier(commands);
  std::vector<std::atomic<bool>> has_run(commands);
  const auto note_run = [&](std::size_t number) {
    for (const std::size_t other : earlier[number]) {
      EXPECT_TRUE(has_run[other]) << number << " runs before " << other;
    }
    has_run[number] = true;
    return nvidia::Result::success;
  };
  gpu.judge = [&](const Simulation::Run& run) { return note_run(run.argument); };

  for (std::size_t number = 0; number < commands; ++number) {
    const std::size_t choice = random() % queues.size();
    std::vector<core::Event*> events;
    earlier[number] = last_of_queue[choice];
    while (number > 0 && random() % 3 == 0) {
      earlier[number].push_back(number - 1 - (random() % std::min<std::size_t>(number, 8)));
      events.push_back(tasks[earlier[number].back()].get());
    }
    core::Command command = launch(number);
    if (random() % 50 == 0) {
      command = core::host_call([&, number] { note_run(number); });
    }
    tasks.push_back(queues[choice]->enqueue(std::move(command), events));
    if (queues[choice]->options().in_order) {
      last_of_queue[choice] = {number};
    }
    if (random() % 40 == 0) {
      EXPECT_EQ(tasks.back()->wait(), Outcome::succeeded);
      EXPECT_TRUE(has_run[number]);
      for (const std::size_t other : earlier[number]) {
        EXPECT_TRUE(tasks[other]->is_done());
      }
    }
  }
  for (const auto& each : queues) {
    each->finish();
  }
  EXPECT_EQ(std::count(has_run.begin(), has_run.end(), true), commands);
}

}  // namespace
}  // namespace weft::test
