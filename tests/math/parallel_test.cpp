// Runs with three threads.

#include "math/parallel.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <cfenv>
#include <stdexcept>

#include "core/queue.hpp"
#include "runtime/runtime.hpp"
#include "support/eventually.hpp"

namespace weft::test {
namespace {

constexpr math::Time long_time = std::chrono::milliseconds(10);

std::shared_ptr<core::Queue> make_queue() {
  return std::make_shared<core::Queue>(*runtime::Runtime::instance().devices().front(),
                                       core::Queue::Options{});
}

core::Routine routine(std::function<void()> run) {
  return {[run = std::move(run)](void*) { run(); }, math::to_nanoseconds(long_time)};
}

TEST(ParallelFor, RunsEachUnitOnceEvenInsideAnother) {
  std::vector<std::atomic<int>> runs(40 * 50);
  math::parallel_for(40, long_time, [&](std::int64_t first, std::int64_t count) {
    EXPECT_EQ(math::threads_for(long_time), 1);
    math::parallel_for(count * 50, long_time, [&](std::int64_t start, std::int64_t length) {
      for (std::int64_t index = start; index < start + length; ++index) {
        ++runs[(first * 50) + index];
      }
    });
  });
  EXPECT_THAT(runs, testing::Each(testing::Truly([](const auto& count) { return count == 1; })));
}

TEST(ParallelFor, ThrowsWhatAnyThreadThrows) {
  const auto fail_at_end = [](std::int64_t first, std::int64_t count) {
    if (first + count == 100) {
      throw std::out_of_range("the end");
    }
  };
  EXPECT_THROW(math::parallel_for(100, long_time, fail_at_end), std::out_of_range);
}

TEST(ARoutine, GetsEveryThreadOfThePoolThoughItHoldsOneItself) {
  std::atomic<int> present = 0;
  make_queue()->run(routine([&] {
    math::parallel_for(3, long_time, [&](std::int64_t, std::int64_t) {
      ++present;
      EXPECT_TRUE(eventually([&] { return present == 3; }));
    });
  }));
  EXPECT_EQ(present, 3);
}

TEST(ARoutine, EndsWhenThereAreMoreOfThemThanThreads) {
  std::atomic<std::int64_t> units = 0;
  std::vector<std::shared_ptr<core::Queue>> queues(8);
  std::ranges::generate(queues, make_queue);
  for (int round = 0; round < 50; ++round) {
    for (const auto& queue : queues) {
      queue->enqueue(routine([&] {
        math::parallel_for(10, long_time,
                           [&](std::int64_t, std::int64_t count) { units += count; });
      }));
    }
  }
  std::ranges::for_each(queues, &core::Queue::finish);
  EXPECT_EQ(units, 8 * 50 * 10);
}

TEST(ARoutine, RoundsToNearestOnAThreadThatDoesNot) {
  volatile double one = 1;
  volatile double sum = 0;
  std::fesetround(FE_UPWARD);
  make_queue()->run(core::Routine{[&](void*) { sum = one + 1e-30; }});
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(sum, 1);
}

}  // namespace
}  // namespace weft::test
