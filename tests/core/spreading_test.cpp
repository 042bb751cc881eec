// Failures that spread, as those of messages do.

#include <gmock/gmock.h>

#include "core/commands.hpp"
#include "core/errand.hpp"
#include "support/expect_error.hpp"

namespace weft::test {
namespace {

using core::Outcome;

class Spreading : public testing::Test {
 protected:
  static void expect_report(core::Queue& stopped, const std::string& words) {
    EXPECT_THAT([&] { stopped.finish(); }, fails_with(Cause::external, words));
  }

  std::unique_ptr<core::Device> device = make_cpu_device({.cpu_threads = 2});
  std::shared_ptr<core::Queue> queue = make_queue(*device);
  std::shared_ptr<core::Queue> other = make_queue(*device);
  BufferPointer buffer = upload(*queue, "abc");
  std::shared_ptr<Errand> message = std::make_shared<Errand>();
};

TEST_F(Spreading, StopsWhatComesLaterUntilAWaitReportsIt) {
  const auto call = queue->enqueue(message->call());
  const auto before = queue->enqueue(fill(buffer, 'x'));
  message->fail("rank 3 is lost");
  const auto since = queue->enqueue(fill(buffer, 'y'));

  expect_report(*queue, "rank 3 is lost");

  EXPECT_EQ(call->outcome(), Outcome::failed);
  EXPECT_EQ(before->outcome(), Outcome::dependency_failed);
  EXPECT_EQ(since->outcome(), Outcome::dependency_failed);
  queue->enqueue(fill(buffer, 'z', {1, 1}));
  EXPECT_EQ(download(*queue, buffer), "azc");
}

TEST_F(Spreading, ASkippedCallIsDroppedUnstartedBeforeItIsSeenToEnd) {
  auto token = std::make_shared<int>();
  const std::weak_ptr<int> watched = token;
  queue->enqueue(message->call());
  const auto skipped = queue->enqueue(core::Call{[token = std::move(token)] {
    ADD_FAILURE() << "it started";
    return nullptr;
  }});

  message->fail("lost");

  EXPECT_TRUE(skipped->is_done());
  EXPECT_TRUE(watched.expired());
}

TEST_F(Spreading, AnOwedCallRunsAndPassesItOn) {
  bool has_run = false;
  queue->enqueue(failing_call("lost"));
  const auto start = [&] {
    has_run = true;
    return nullptr;
  };

  const auto owed = queue->enqueue(core::Call{.start = start, .is_owed = true});

  EXPECT_TRUE(has_run);
  EXPECT_TRUE(owed->spreading_failure());
}

TEST_F(Spreading, EachQueueThatItReachesReportsItOnce) {
  const auto call = queue->enqueue(failing_call("lost"));
  other->enqueue(core::Marker{}, after(*call));
  other->enqueue(fill(buffer, 'x'));

  expect_report(*queue, "lost");
  expect_report(*other, "lost");

  other->enqueue(core::Marker{}, after(*call));
  EXPECT_EQ(download(*other, buffer), "abc");
}

TEST_F(Spreading, AReportDoesNotCoverWhatIsSkippedLater) {
  const auto call = queue->enqueue(failing_call("lost"));
  other->enqueue(core::Marker{}, after(*call));
  expect_report(*other, "lost");

  const auto skipped = queue->enqueue(fill(buffer, 'x'));
  other->enqueue(core::Marker{}, after(*skipped));

  expect_report(*other, "lost");
}

TEST_F(Spreading, OutOfOrderItStopsOnlyWhatWaits) {
  const auto unordered = make_queue(*device, {.in_order = false});
  unordered->enqueue(failing_call("lost"));
  for (int count = 0; count < 100; ++count) {  // So many that the queue forgets those that ended.
    EXPECT_EQ(unordered->enqueue(fill(buffer, 'x'))->wait(), Outcome::succeeded);
  }
  unordered->enqueue(core::Marker{}, {}, {.after_all_earlier = true, .before_all_later = true});

  EXPECT_EQ(unordered->enqueue(fill(buffer, 'y'))->wait(), Outcome::dependency_failed);
  expect_report(*unordered, "lost");
  EXPECT_EQ(download(*unordered, buffer), "xxx");
}

}  // namespace
}  // namespace weft::test
