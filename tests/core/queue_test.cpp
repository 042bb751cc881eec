#include "core/queue.hpp"

#include <gmock/gmock.h>

#include <mutex>
#include <thread>

#include "core/commands.hpp"
#include "core/host_call.hpp"
#include "core/remote_device.hpp"
#include "support/eventually.hpp"
#include "support/expect_error.hpp"

namespace weft::test {
namespace {

using core::Outcome;
using core::Status;

class EveryDevice : public testing::TestWithParam<std::string> {
 protected:
  static std::unique_ptr<core::Device> make_device() {
    if (GetParam() == "remote") {
      return std::make_unique<RemoteDevice>();
    }
    return make_cpu_device({.cpu_threads = GetParam() == "one_core" ? 1U : 4U});
  }

  std::unique_ptr<core::Device> device = make_device();
  std::shared_ptr<core::Queue> queue = make_queue(*device);
  std::shared_ptr<core::Queue> unordered = make_queue(*device, {.in_order = false});
  BufferPointer buffer = upload(*queue, "abc");
  core::UserEvent gate;
};

INSTANTIATE_TEST_SUITE_P(, EveryDevice, testing::Values("one_core", "four_cores", "remote"),
                         [](const auto& info) { return info.param; });

TEST_P(EveryDevice, AnInOrderQueueHoldsBackAllThatFollowsAGatedCommand) {
  queue->enqueue(fill(buffer, 'x'), after(gate));
  const auto second = queue->enqueue(fill(buffer, 'y', {1, 1}));
  EXPECT_EQ(download(*unordered, buffer), "abc");
  EXPECT_EQ(second->status(), Status::queued);

  gate.settle(Outcome::succeeded);

  EXPECT_EQ(download(*queue, buffer), "xyx");
}

TEST_P(EveryDevice, AQueueIsIdleOnceItsLastCommandHasEnded) {
  EXPECT_TRUE(queue->is_idle());
  const auto task = queue->enqueue(fill(buffer, 'x'), after(gate));
  EXPECT_EQ(queue->last(), task);

  gate.settle(Outcome::succeeded);

  task->wait();
  EXPECT_TRUE(queue->is_idle());
}

TEST_P(EveryDevice, ACallEndsWithTheEventThatItReturns) {
  const auto message = std::make_shared<core::UserEvent>();
  const auto call = queue->enqueue(core::Call{[&] { return std::shared_ptr(message); }});
  const auto later = queue->enqueue(fill(buffer, 'x'));
  EXPECT_EQ(download(*unordered, buffer), "abc");
  EXPECT_EQ(call->status(), Status::running);

  message->settle(Outcome::failed);

  EXPECT_EQ(call->wait(), Outcome::failed);
  EXPECT_EQ(later->wait(), Outcome::succeeded);
}

TEST_P(EveryDevice, HostCallsThatBlockHoldUpNoOtherQueue) {
  constexpr int queues = 9;
  std::atomic<int> arrived = 0;
  std::vector<std::shared_ptr<core::Task>> calls(queues);
  for (auto& call : calls) {
    call = make_queue(*device)->enqueue(core::host_call([&] {
      EXPECT_TRUE(core::is_in_host_call());
      ++arrived;
      EXPECT_TRUE(eventually([&] { return arrived > queues; }));
    }));
  }
  EXPECT_TRUE(eventually([&] { return arrived == queues; }));
  EXPECT_EQ(download(*queue, buffer), "abc");

  ++arrived;

  for (const auto& call : calls) {
    EXPECT_EQ(call->wait(), Outcome::succeeded);
  }
}

TEST_P(EveryDevice, AHaltedQueueSkipsTheDevicesWorkButNotTheHosts) {
  std::atomic<bool> halted = false;
  const auto halting =
      make_queue(*device, {.on_failure = [&](const auto&) { halted = true; }, .halted = &halted});
  halting->enqueue(
      core::Call{[]() -> std::shared_ptr<core::Event> { fail(Cause::trapped, "gave up"); }});

  EXPECT_EQ(halting->enqueue(fill(buffer, 'x'))->wait(), Outcome::dependency_failed);
  EXPECT_EQ(halting->enqueue(core::host_call([] {}))->wait(), Outcome::succeeded);
  EXPECT_EQ(download(*queue, buffer), "abc");
}

TEST(CpuDevice, FillsRowsByAddressAndLeavesTheGaps) {
  const auto device = make_cpu_device({});
  std::string text(14, '.');
  core::Region rows = core::Region::at(&text[1]);
  rows.row_pitch = 7;

  make_queue(*device)->run(core::Fill{rows, {4, 2, 1}, {std::byte{'a'}, std::byte{'b'}}});

  EXPECT_EQ(text, ".abab...abab..");
}

TEST(CpuDevices, HaveSeparateMemoriesBetweenWhichBuffersMove) {
  const auto devices = cpu::make_cpu_devices({.cpu_devices = 3});
  ASSERT_EQ(devices.size(), 3);
  EXPECT_EQ(devices[2]->name(), "cpu:2");
  const BufferPointer buffer = upload(*make_queue(*devices[1]), "abc");

  make_queue(*devices[2])->run(fill(buffer, 'x', {1, 1}));

  EXPECT_EQ(download(*make_queue(*devices[0]), buffer), "axc");
  EXPECT_NE(buffer->address_in(devices[1]->place()), buffer->address_in(devices[2]->place()));
}

TEST_P(EveryDevice, AnOutOfOrderQueueRunsPastAGatedCommand) {
  const auto gated = unordered->enqueue(fill(buffer, 'x', {0, 1}), after(gate));

  EXPECT_EQ(unordered->enqueue(fill(buffer, 'y', {1, 1}))->wait(), Outcome::succeeded);
  EXPECT_FALSE(gated->is_done());

  gate.settle(Outcome::succeeded);
  unordered->finish();
  EXPECT_EQ(download(*queue, buffer), "xyc");
}

TEST_P(EveryDevice, ABarrierOrdersAnOutOfOrderQueue) {
  unordered->enqueue(fill(buffer, 'x'), after(gate));
  unordered->enqueue(core::Marker{}, {}, {.after_all_earlier = true, .before_all_later = true});
  const auto later = unordered->enqueue(fill(buffer, 'y', {0, 1}));
  EXPECT_EQ(later->status(), Status::queued);

  gate.settle(Outcome::succeeded);
  later->wait();

  EXPECT_EQ(download(*queue, buffer), "yxx");
}

TEST_P(EveryDevice, ACommandDoesNotRunWhenItsDependencyFails) {
  const auto first = queue->enqueue(fill(buffer, 'x'), after(gate));
  const auto second = queue->enqueue(fill(buffer, 'y'), after(*first));

  gate.settle(Outcome::failed);

  EXPECT_EQ(second->wait(), Outcome::dependency_failed);
  EXPECT_EQ(queue->enqueue(fill(buffer, 'z'), after(gate))->wait(), Outcome::dependency_failed);
  EXPECT_EQ(download(*queue, buffer), "abc");
}

TEST_P(EveryDevice, AnAbandonedUserEventFailsItsWaiters) {
  auto abandoned = std::make_unique<core::UserEvent>();
  const auto task = queue->enqueue(fill(buffer, 'x'), after(*abandoned));

  abandoned.reset();

  EXPECT_EQ(task->wait(), Outcome::dependency_failed);
}

TEST_P(EveryDevice, WorkGoesOnWhenNobodyWaitsOrFlushes) {
  queue->enqueue(fill(buffer, 'x'));
  const auto last = queue->enqueue(fill(buffer, 'y'));
  queue.reset();

  EXPECT_TRUE(eventually([&] { return last->is_done(); }));
  EXPECT_EQ(download(*unordered, buffer), "yyy");
}

TEST_P(EveryDevice, ALongChainEndsWithoutRecursionAndIsFreed) {
  const std::weak_ptr<core::Task> first = queue->enqueue(core::Marker{}, after(gate));
  for (int link = 0; link < 200'000; ++link) {
    queue->enqueue(core::Marker{});
  }
  const auto last = queue->enqueue(fill(buffer, 'x'));

  gate.settle(Outcome::succeeded);

  EXPECT_EQ(last->wait(), Outcome::succeeded);
  EXPECT_TRUE(first.expired());
}

TEST_P(EveryDevice, AnOutOfOrderQueueForgetsFinishedCommands) {
  const std::weak_ptr<core::Task> first = unordered->enqueue(core::Marker{});
  for (int count = 0; count < 10; ++count) {
    unordered->enqueue(core::Marker{});
  }
  EXPECT_TRUE(first.expired());
}

TEST_P(EveryDevice, ACommandKeepsItsBufferUntilItEnds) {
  std::atomic<bool> released = false;
  buffer->on_release([&] { released = true; });
  const auto task = queue->enqueue(fill(buffer, 'x'), after(gate));

  buffer.reset();
  EXPECT_FALSE(released);

  gate.settle(Outcome::succeeded);
  task->wait();
  EXPECT_TRUE(released);
}

TEST_P(EveryDevice, CallbacksComeInOrderAndSeeTheirStatus) {
  const auto task = queue->enqueue(fill(buffer, 'x'), after(gate));
  std::vector<Status> calls;
  std::atomic<int> count = 0;
  for (const Status status : {Status::done, Status::submitted, Status::running}) {
    task->on(status, [&, status] {
      EXPECT_GE(task->status(), status);
      calls.push_back(status);
      ++count;
    });
  }

  gate.settle(Outcome::succeeded);

  ASSERT_TRUE(eventually([&] { return count == 3; }));
  EXPECT_THAT(calls, testing::ElementsAre(Status::submitted, Status::running, Status::done));
}

TEST_P(EveryDevice, AWaitReturnsWhileACallbackIsBlockedByTheWaiter) {
  std::mutex mutex;
  std::atomic<bool> called = false;
  const auto task = queue->enqueue(fill(buffer, 'x'), after(gate));
  task->on(Status::done, [&] {
    mutex.lock();
    mutex.unlock();
    called = true;
  });
  {
    const std::scoped_lock hold(mutex);
    gate.settle(Outcome::succeeded);
    EXPECT_EQ(download(*queue, buffer), "xxx");
  }
  EXPECT_TRUE(eventually([&] { return called.load(); }));
}

TEST_P(EveryDevice, TimesFollowTheLifeOfACommand) {
  const auto before = core::Clock::now();
  const auto task = make_queue(*device, {.keeps_times = true})->run(fill(buffer, 'x'));

  EXPECT_TRUE(std::ranges::is_sorted(
      std::array{before, task->time_of(Status::queued), task->time_of(Status::submitted),
                 task->time_of(Status::running), task->time_of(Status::done), core::Clock::now()}));
}

TEST_P(EveryDevice, ManyThreadsShareAQueue) {
  std::vector<std::jthread> threads;
  for (const char letter : std::string("pqrstu")) {
    threads.emplace_back([&, letter] {
      core::Queue& shared = letter % 2 == 0 ? *queue : *unordered;
      for (int round = 0; round < 200; ++round) {
        const BufferPointer own = upload(shared, "..");
        shared.enqueue(fill(own, letter, {1, 1}));
        shared.finish();
        ASSERT_EQ(download(shared, own), (std::string{'.', letter}));
      }
    });
  }
}

TEST(UserEvent, SettlesOnlyOnce) {
  core::UserEvent event;
  event.settle(Outcome::succeeded);

  EXPECT_THAT([&] { event.settle(Outcome::failed); }, fails_with(Cause::invalid_state, "already"));
  EXPECT_EQ(event.wait(), Outcome::succeeded);
}

TEST(Queue, ReportsAFailureOfItsDeviceOnce) {
  RemoteDevice device;
  const auto queue = make_queue(device);
  const BufferPointer buffer = upload(*queue, "abc");
  device.is_broken = true;

  const auto task = queue->enqueue(fill(buffer, 'x'));

  EXPECT_THAT([&] { queue->finish(); }, fails_with(Cause::system, "the device is lost"));
  EXPECT_EQ(task->outcome(), Outcome::failed);
  EXPECT_NO_THROW(queue->finish());
}

}  // namespace
}  // namespace weft::test
