// The pool's promises, seen through kernels that are host functions.

#include <gmock/gmock.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <cfenv>
#include <cstring>
#include <functional>
#include <latch>
#include <mutex>
#include <random>
#include <thread>

#include "core/commands.hpp"
#include "core/executable_graph.hpp"
#include "devices/cpu/cpu_kernel.hpp"
#include "devices/cpu/kernel_call.hpp"
#include "support/eventually.hpp"
#include "support/expect_error.hpp"
#include "support/in_child.hpp"

namespace weft::test {
namespace {

using namespace std::chrono_literals;

using GroupFunction = std::function<void(std::uint64_t group)>;

void call_group_function(const image::CpuLaunch* /*launch*/, const std::byte* arguments,
                         std::byte* /*local*/, std::byte* /*frame*/, std::uint64_t first,
                         std::uint64_t count) {
  const GroupFunction* function = nullptr;
  std::memcpy(static_cast<void*>(&function), arguments, sizeof function);
  for (std::uint64_t group = first; group < first + count; ++group) {
    (*function)(group);
  }
}

class HostKernel {
 public:
  explicit HostKernel(GroupFunction function, image::NativeKernel native = {})
      : function_(std::make_shared<GroupFunction>(std::move(function))),
        kernel_(std::make_shared<cpu::CpuKernel>(image::Kernel{.name = "host"}, std::move(native),
                                                 call_group_function, function_, 1, nullptr)) {}

  core::Launch operator()(std::uint64_t groups) const {
    core::Launch launch{.kernel = kernel_, .grid = {.group_count = {groups, 1, 1}}};
    const GroupFunction* const address = function_.get();
    launch.arguments.resize(sizeof address);
    std::memcpy(launch.arguments.data(), static_cast<const void*>(&address), sizeof address);
    return launch;
  }

  /// Makes the device expect its next launch to be brief.
  void seem_brief() const {
    for (int launch = 0; launch < 100; ++launch) {
      kernel_->record_time(1e6, 1ns);
    }
  }

 private:
  std::shared_ptr<GroupFunction> function_;
  std::shared_ptr<cpu::CpuKernel> kernel_;
};

/// Its groups end only once `count` of them run at the same time.
HostKernel meeting_of(int count) {
  return HostKernel([count, arrived = std::make_shared<std::atomic<int>>()](std::uint64_t) {
    ++*arrived;
    EXPECT_TRUE(eventually([&] { return *arrived >= count; }));
  });
}

class Pool : public testing::TestWithParam<unsigned> {
 protected:
  const unsigned threads = GetParam();
  std::unique_ptr<core::Device> device = make_cpu_device({.cpu_threads = threads});
  std::shared_ptr<core::Queue> queue = make_queue(*device);
};

INSTANTIATE_TEST_SUITE_P(Threads, Pool, testing::Values(1, 2, 7),
                         testing::PrintToStringParamName());

TEST_P(Pool, RunsEveryGroupOnce) {
  std::vector<int> runs;
  const HostKernel kernel([&](std::uint64_t group) { ++runs.at(group); });
  for (const std::size_t groups : {1, 2, 3, 13, 1000, 100'003, 5}) {
    runs.assign(groups, 0);
    queue->run(kernel(groups));
    EXPECT_EQ(std::ranges::count(runs, 1), groups);
  }
}

TEST_P(Pool, AGroupMayWaitForTheOneBeforeIt) {
  std::atomic<std::uint64_t> finished = 0;
  queue->run(HostKernel([&](std::uint64_t group) {
    EXPECT_TRUE(eventually([&] { return finished == group; }));
    ++finished;
  })(200));
  EXPECT_EQ(finished, 200);
}

TEST_P(Pool, UsesAllItsThreadsWhenTheHostWaits) {
  EXPECT_EQ(queue->run(meeting_of(threads)(threads))->outcome(), core::Outcome::succeeded);
}

TEST_P(Pool, UsesAllItsThreadsWhenTheHostDoesNotWait) {
  const auto task = queue->enqueue(meeting_of(threads)(threads));
  EXPECT_TRUE(eventually([&] { return task->is_done(); }));
}

TEST_P(Pool, UsesAllItsThreadsForAKernelThatSeemedBrief) {
  const HostKernel kernel = meeting_of(threads);
  kernel.seem_brief();
  EXPECT_EQ(queue->run(kernel(threads))->outcome(), core::Outcome::succeeded);
}

TEST_P(Pool, UsesAllItsThreadsForAGraphsKernelThatHasSeemedBriefAndOverrun) {
  std::atomic<unsigned> arrived = 0;
  bool must_meet = false;
  const HostKernel kernel([&](std::uint64_t) {
    std::this_thread::sleep_for(20ms);
    arrived += must_meet ? 1 : 0;
    EXPECT_TRUE(eventually([&] { return !must_meet || arrived == threads; }));
  });
  const auto operation = std::make_shared<core::Operation>();
  operation->command = kernel(threads);
  core::Graph graph;
  graph.add(operation);
  core::ExecutableGraph executable(graph, false);
  for (const bool is_second : {false, true}) {
    must_meet = is_second;
    kernel.seem_brief();
    queue->run(executable.replay());
  }
}

TEST_P(Pool, NeverRunsMoreGroupsAtOnceThanItHasThreads) {
  std::atomic<unsigned> running = 0;
  const HostKernel kernel([&](std::uint64_t) {
    EXPECT_LE(++running, threads);
    std::this_thread::sleep_for(100us);
    --running;
  });
  std::vector<std::jthread> hosts(threads + 2);
  for (std::jthread& host : hosts) {
    host = std::jthread([&] {
      for (int round = 0; round < 5; ++round) {
        make_queue(*device)->run(kernel(20));
      }
    });
  }
}

TEST_P(Pool, AWaitingHostRunsABriefKernelItself) {
  std::thread::id runner;
  const HostKernel kernel([&](std::uint64_t) { runner = std::this_thread::get_id(); });
  kernel.seem_brief();

  queue->run(kernel(1));

  EXPECT_EQ(runner, std::this_thread::get_id());
}

TEST_P(Pool, AHostIsNotHeldUpByAnotherQueuesKernel) {
  std::atomic<bool> may_end = false;
  const HostKernel endless(
      [&](std::uint64_t) { EXPECT_TRUE(eventually([&] { return may_end.load(); })); });
  endless.seem_brief();
  queue->enqueue(endless(100));
  queue->flush();

  const auto other = make_queue(*device);
  EXPECT_EQ(download(*other, upload(*other, "abc")), "abc");

  may_end = true;
  queue->finish();
}

TEST_P(Pool, ARunningLaunchGivesWayToAHigherPriority) {
  const auto urgent = make_queue(*device, {.priority = 1});
  constexpr std::uint64_t groups = 1'000'000;
  std::atomic<std::uint64_t> ran = 0;
  std::atomic<std::uint64_t> ran_before_urgent = 0;
  const HostKernel slow([&](std::uint64_t) {
    ++ran;
    if (ran_before_urgent == 0) {
      std::this_thread::sleep_for(1us);
    }
  });
  const std::jthread helping_host([&] { queue->run(slow(groups)); });
  ASSERT_TRUE(eventually([&] { return ran > 0; }));

  urgent->run(HostKernel([&](std::uint64_t) { ran_before_urgent = ran.load(); })(1));

  queue->finish();
  EXPECT_LT(ran_before_urgent, groups / 4);
  EXPECT_EQ(ran, groups);
}

TEST(PoolOfOne, TakesReadyWorkInOrderOfPriority) {
  const auto device = make_cpu_device({.cpu_threads = 1});
  std::latch started(1);
  std::latch may_end(1);
  make_queue(*device)->enqueue(HostKernel([&](std::uint64_t) {
    started.count_down();
    may_end.wait();
  })(1));
  started.wait();
  std::vector<int> order;
  std::vector<std::shared_ptr<core::Task>> tasks;
  for (const core::Priority priority : {2, 0, 5, 1, 4, 3}) {
    const HostKernel kernel([&, priority](std::uint64_t) { order.push_back(priority); });
    tasks.push_back(make_queue(*device, {.priority = priority})->enqueue(kernel(1)));
  }

  may_end.count_down();

  for (const auto& task : tasks) {
    task->wait();
  }
  EXPECT_THAT(order, testing::ElementsAre(5, 4, 3, 2, 1, 0));
}

TEST_P(Pool, KernelsKeepTheirFloatingPointModeAndTheHostKeepsItsOwn) {
  volatile float third = 0;
  const HostKernel kernel([&](std::uint64_t) {
    const volatile float three = 3;
    third = 1 / three;
  });
  kernel.seem_brief();
  std::fesetround(FE_DOWNWARD);
  const volatile float three = 3;
  const volatile float before = 1 / three;

  queue->run(kernel(1));

  const volatile float afterwards = 1 / three;
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(third, 0x1.555556p-2F);
  EXPECT_EQ(before, 0x1.555554p-2F);
  EXPECT_EQ(afterwards, before);
}

TEST_P(Pool, AKernelHasALargeStackOnAHostThreadWithASmallOne) {
  std::function<void()> launch = [&] {
    int last = 0;
    const HostKernel kernel([&](std::uint64_t) {
      std::array<volatile std::uint8_t, std::size_t{12} << 20> deep;
      deep.front() = 7;
      last = deep.front();
    });
    kernel.seem_brief();
    queue->run(kernel(1));
    EXPECT_EQ(last, 7);
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, std::size_t{1} << 20);
  pthread_t thread{};
  const auto start = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  ASSERT_EQ(pthread_create(&thread, &attributes, start, &launch), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

TEST_P(Pool, AKernelThatFitsStaysOnItsThreadsOwnStack) {
  bool is_on_own_stack = false;
  const HostKernel kernel([&](std::uint64_t) { is_on_own_stack = cpu::own_stack_holds(0); },
                          {.stack_bytes = 4096});
  queue->run(kernel(1));
  EXPECT_TRUE(is_on_own_stack);
}

TEST_P(Pool, RefusesMorePrivateMemoryThanTheMachineHas) {
  const HostKernel kernel([](std::uint64_t) {}, {.frame_bytes_per_item = std::uint64_t{1} << 60});
  EXPECT_THAT([&] { queue->enqueue(kernel(1)); },
              fails_with(Cause::out_of_resources, "Use smaller groups"));
}

TEST_P(Pool, GivesBackLargeScratchMemory) {
  static std::atomic<std::byte*> used_frame;
  const auto note_frame = [](const image::CpuLaunch*, const std::byte*, std::byte*,
                             std::byte* frame, std::uint64_t,
                             std::uint64_t) { used_frame = frame; };
  const image::NativeKernel native{.frame_bytes_per_item = std::uint64_t{64} << 20};
  queue->run(core::Launch{.kernel = std::make_shared<cpu::CpuKernel>(
                              image::Kernel{}, native, note_frame, nullptr, 1, nullptr)});

  std::byte* const frame = used_frame;
  std::byte* const page = frame - (reinterpret_cast<std::uintptr_t>(frame) % getpagesize());
  EXPECT_TRUE(eventually([&] { return msync(page, 1, MS_ASYNC) != 0 && errno == ENOMEM; }));
}

TEST_P(Pool, ComesToRestWhenIdle) {
  queue->run(meeting_of(threads)(threads));
  if (WEFT_UNDER_TSAN) {
    GTEST_SKIP() << "TSan's own thread never rests";
  }
  const auto switches = [] {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_nvcsw + usage.ru_nivcsw;
  };
  EXPECT_TRUE(eventually([&] {
    const long before = switches();
    const std::clock_t start = std::clock();
    std::this_thread::sleep_for(50ms);
    return switches() - before <= 2 && std::clock() - start < CLOCKS_PER_SEC / 100;
  }));
}

TEST_P(Pool, LosesNoWorkUnderARandomMixOfWaysToWait) {
  std::vector<std::jthread> hosts(3);
  for (unsigned seed = 0; seed < hosts.size(); ++seed) {
    hosts[seed] = std::jthread([&, seed] {
      std::mt19937 random(seed);
      std::atomic<std::uint64_t> ran = 0;
      std::uint64_t expected = 0;
      const HostKernel kernel([&](std::uint64_t) { ++ran; });
      const auto own =
          make_queue(*device, {.in_order = seed != 0, .priority = core::Priority(seed)});
      for (int step = 0; step < 1500; ++step) {
        const std::uint64_t groups = random() % 8 == 0 ? 2000 : 1 + (random() % 4);
        expected += groups;
        const auto task = own->enqueue(kernel(groups));
        if (const unsigned way = random() % 32; way == 0) {
          ASSERT_TRUE(eventually([&] { return task->is_done(); }));
        } else if (way < 4) {
          own->flush();
        } else if (way < 12) {
          task->wait();
        }
      }
      own->finish();
      EXPECT_EQ(ran, expected);
    });
  }
}

TEST_P(Pool, AChildForkedWhileIdleGetsThreadsOfItsOwn) {
  WEFT_SKIP_FORK_UNDER_TSAN();
  queue->run(meeting_of(threads)(threads));

  EXPECT_TRUE(passes_in_child([&] { queue->run(meeting_of(threads)(threads)); }));

  queue->run(meeting_of(threads)(threads));
}

TEST_P(Pool, AChildIsToldOfACommandThatWasInFlight) {
  WEFT_SKIP_FORK_UNDER_TSAN();
  std::latch started(1);
  std::latch may_end(1);
  queue->enqueue(HostKernel([&](std::uint64_t) {
    started.count_down();
    may_end.wait();
  })(1));
  started.wait();

  EXPECT_TRUE(passes_in_child([&] {
    EXPECT_THAT([&] { queue->finish(); }, fails_with(Cause::invalid_state, "forked"));
    const auto fresh = make_queue(*device);
    EXPECT_EQ(download(*fresh, upload(*fresh, "abc")), "abc");
  }));

  may_end.count_down();
  queue->finish();
}

}  // namespace
}  // namespace weft::test
