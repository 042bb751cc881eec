#include <cuda_runtime_api.h>

#include <cstdlib>
#include <thread>

#include "core/commands.hpp"
#include "core/dump/capture.hpp"
#include "runtime/runtime.hpp"
#include "support/gate.hpp"
#include "support/in_child.hpp"

namespace weft::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

/// Each test starts Weft in a process of its own, since it reads its settings only once.
void in_new_process(const char* setting, const std::function<void()>& body) {
  EXPECT_TRUE(passes_in_child([&] {
    setenv("WEFT_DUMP_ON_SIGNAL", setting, 1);
    body();
  }));
}

core::Device& start_weft() { return *runtime::Runtime::instance().devices().front(); }

TEST(Dump, InstallsNothingWhenItIsOff) {
  in_new_process("off", [] {
    EXPECT_EQ(make_queue(start_weft())->listing().number(), 0);
    EXPECT_EQ(std::signal(SIGUSR2, SIG_DFL), SIG_DFL);
  });
}

TEST(Dump, SaysWhatHoldsUpEachQueueAndThread) {
  in_new_process("on", [] {
    const auto first = make_queue(start_weft());
    const auto second = make_queue(start_weft());
    const auto buffer = std::make_shared<core::Buffer>(4096);
    core::UserEvent gate;
    const auto filling = first->enqueue(fill(buffer, 'a'), after(gate));
    first->enqueue(core::Marker{});
    second->enqueue(fill(buffer, 'b', {0, 8}), after(*filling));
    std::thread waiter([&] { second->finish(); });

    const std::string text = dump_with("  thread ");
    EXPECT_THAT(text, testing::StartsWith(fmt::format("weft [process {}] ", getpid())));
    EXPECT_THAT(text, HasSubstr("queue 1 of cpu:0 has 2:"));
    EXPECT_THAT(text, ContainsRegex("a fill of 4 ?KiB has waited [0-9.]+ s for a user event\n"));
    EXPECT_THAT(text, ContainsRegex("s for a fill of 4 ?KiB on queue 1 of cpu:0\n"));
    EXPECT_THAT(text, ContainsRegex("thread [0-9]+ has waited [^\n]* on queue 2 of cpu:0\n"));

    gate.settle(core::Outcome::succeeded);
    waiter.join();
    first->finish();
    EXPECT_THAT(dump(), HasSubstr("Queues with unfinished commands: none"));
  });
}

TEST(Dump, ListsWhatACudaProgramHasNotFreed) {
  in_new_process("on", [] {
    void* small = nullptr;
    void* large = nullptr;
    cudaMalloc(&small, 1 << 20);
    cudaMallocHost(&large, 2 << 20);
    const Gate gate(nullptr);
    const std::string text = dump_with("for its host function");
    EXPECT_THAT(text, HasSubstr("default stream 1 of cpu:0 has 1:"));
    EXPECT_THAT(text,
                ContainsRegex("allocations: 2, of 3 ?MiB in all .pinned memory, 2 ?MiB; dev"));
  });
}

TEST(Dump, StaysShortHoweverMuchThereIs) {
  in_new_process("on", [] {
    core::UserEvent gate;
    for (int index = 0; index < 2000; ++index) {
      make_queue(start_weft())->enqueue(core::Marker{}, after(gate));
    }
    const std::string text = dump();
    EXPECT_THAT(text, HasSubstr("queues: 2000 "));
    EXPECT_LT(std::ranges::count(text, '\n'), 100);
    gate.settle(core::Outcome::succeeded);
    EXPECT_THAT(dump(), Not(HasSubstr("queues: ")));
  });
}

TEST(Dump, CallsTheHandlerThatWasThereBefore) {
  in_new_process("on", [] {
    static std::atomic<int> calls = 0;
    std::signal(SIGUSR2, [](int) { ++calls; });
    start_weft();
    EXPECT_THAT(dump(), HasSubstr("Live objects"));
    EXPECT_EQ(calls, 1);
  });
}

TEST(Dump, DoesNotInterruptARead) {
  in_new_process("on", [] {
    start_weft();
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    std::thread signaller([&] {
      for (int count = 0; count < 20; ++count) {
        dump();
      }
      EXPECT_EQ(write(ends[1], "x", 1), 1);
    });
    char byte = 0;
    EXPECT_EQ(read(ends[0], &byte, 1), 1);
    signaller.join();
  });
}

TEST(Dump, WorksInAForkedChildThatUsesWeft) {
  WEFT_SKIP_FORK_UNDER_TSAN();
  in_new_process("on", [] {
    const auto inherited = make_queue(start_weft());
    EXPECT_TRUE(passes_in_child([] {
      const auto own = make_queue(start_weft());
      EXPECT_THAT(dump(), HasSubstr(fmt::format("[process {}]   queues: 2 ", getpid())));
    }));
    EXPECT_THAT(dump(), HasSubstr("queues: 1 "));
  });
}

}  // namespace
}  // namespace weft::test
