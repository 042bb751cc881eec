// What waiting threads do for the process's poller.

#include <gmock/gmock.h>

#include <thread>

#include "core/commands.hpp"
#include "core/errand.hpp"
#include "core/poller.hpp"
#include "support/eventually.hpp"

namespace weft::test {
namespace {

/// Ends one errand after so many polls. A poller stays installed, so it is idle between tests.
class Postman final : public core::Poller {
 public:
  static Postman& instance() {
    static auto* const postman = new Postman;
    install(*postman);
    return *postman;
  }

  core::Call deliver_after(int polls) {
    errand = std::make_shared<Errand>();
    const auto start = [this, polls] {
      polls_left = polls;
      return errand;
    };
    return {.start = start, .is_brief = true};
  }

  [[nodiscard]] bool has_pending_work() const override { return polls_left > 0 && invites_spins; }
  [[nodiscard]] bool is_tireless() const override { return never_tires; }
  [[nodiscard]] bool needs_this_thread() const override {
    return only_thread.load() == std::this_thread::get_id();
  }
  void hand_over() override { hand_overs += polls_left > 0 ? 1 : 0; }

  bool poll() override {
    int left = polls_left;
    if (left == 0 || !polls_left.compare_exchange_strong(left, left - 1) || left > 1) {
      return false;
    }
    std::shared_ptr(errand)->succeed();
    return true;
  }

  std::shared_ptr<Errand> errand;
  std::atomic<int> polls_left = 0;
  std::atomic<int> hand_overs = 0;
  std::atomic<bool> invites_spins = true;
  std::atomic<bool> never_tires = false;
  std::atomic<std::thread::id> only_thread;
};

class Polling : public testing::TestWithParam<unsigned> {
 protected:
  void TearDown() override {
    postman.polls_left = postman.hand_overs = 0;
    postman.invites_spins = true;
    postman.never_tires = false;
    postman.only_thread = std::thread::id();
  }

  Postman& postman = Postman::instance();
  std::unique_ptr<core::Device> device = make_cpu_device({.cpu_threads = GetParam()});
  std::shared_ptr<core::Queue> queue = make_queue(*device);
  BufferPointer buffer = upload(*queue, "abc");
};

INSTANTIATE_TEST_SUITE_P(Threads, Polling, testing::Values(1, 3),
                         testing::PrintToStringParamName());

TEST_P(Polling, AWaitingHostCanRunAWholeStepItself) {
  postman.never_tires = true;
  std::vector<std::thread::id> runners;
  const auto note_runner = [&] {
    runners.push_back(std::this_thread::get_id());
    return nullptr;
  };
  // A worker takes over from a host that loses its core for long, so it may need several tries.
  EXPECT_TRUE(eventually([&] {
    runners.clear();
    queue->enqueue(fill(buffer, 'x'));
    queue->enqueue(core::Call{.start = note_runner, .is_brief = true});
    queue->enqueue(postman.deliver_after(50));
    queue->enqueue(fill(buffer, 'y'));
    queue->enqueue(core::Call{.start = note_runner, .is_brief = true});
    queue->finish();
    return runners == std::vector(2, std::this_thread::get_id());
  }));
  EXPECT_EQ(download(*queue, buffer), "yyy");
}

TEST_P(Polling, AWorkerPollsAfterItsJobWhileTheHostIsAway) {
  postman.never_tires = true;
  core::UserEvent gate;
  queue->enqueue(fill(buffer, 'x'), after(gate));
  const auto message = queue->enqueue(postman.deliver_after(5000));

  gate.settle(core::Outcome::succeeded);

  EXPECT_TRUE(eventually([&] { return message->is_done(); }));
}

TEST_P(Polling, AThreadThatHasPolledInVainHandsOverBeforeItSleeps) {
  queue->enqueue(postman.deliver_after(1 << 30));
  const std::jthread successor([&] {
    EXPECT_TRUE(eventually([&] { return postman.hand_overs > 0; }));
    postman.errand->succeed();
  });

  queue->finish();

  EXPECT_LT(postman.polls_left, 1 << 30);
}

TEST_P(Polling, TheOnlyThreadThatCanPollGoesOnBetweenNaps) {
  postman.invites_spins = false;
  postman.only_thread = std::this_thread::get_id();
  queue->enqueue(postman.deliver_after(20));
  queue->enqueue(fill(buffer, 'x'));

  EXPECT_EQ(download(*queue, buffer), "xxx");
}

TEST_P(Polling, AQueryPollsToo) {
  postman.invites_spins = false;
  postman.only_thread = std::this_thread::get_id();
  const auto message = queue->enqueue(postman.deliver_after(2));

  message->flush();
  queue->flush();

  EXPECT_TRUE(message->is_done());
}

}  // namespace
}  // namespace weft::test
