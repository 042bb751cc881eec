#include <random>
#include <set>

#include "core/check/order/footprint.hpp"
#include "core/check/order/past.hpp"
#include "core/check/order/witness.hpp"
#include "core/commands.hpp"
#include "core/errand.hpp"
#include "runtime/runtime.hpp"

namespace weft::test {
namespace {

using core::Outcome;
using testing::HasSubstr;

class Order : public testing::Test {
 protected:
  /// A command whose footprint is handed in, as a kernel's is. Each site is a line.
  void touch(core::Queue& queue, const std::function<void(check::Footprint&)>& add) {
    core::UserEvent gate;
    const auto task = queue.enqueue(core::Marker{}, after(gate));
    check::Footprint footprint([](const check::Footprint::Witness& who) {
      return check::Deed{.kernel = "k", .file = "k.cl", .line = who.site};
    });
    add(footprint);
    check::hand_in(*task, std::move(footprint));
    gate.settle(Outcome::succeeded);
  }

  void TearDown() override { EXPECT_EQ(witness.faults(), 0); }

  core::Device& device = *runtime::Runtime::instance().devices().front();
  std::shared_ptr<core::Queue> one = make_queue(device);
  std::shared_ptr<core::Queue> two = make_queue(device);
  BufferPointer buffer = std::make_shared<core::Buffer>(20'000);
  const std::byte* memory = buffer->address_in(core::host);
};

TEST_F(Order, AFindingNamesTheLinesTheQueuesAndTheFirstSharedByte) {
  touch(*one, [&](check::Footprint& footprint) {
    footprint.add(memory, 64, true, {.site = 10});
    footprint.add(memory + 128, 64, true, {.site = 11});
    footprint.add(memory + 256, 64, true, {.site = 12});
  });
  touch(*two, [&](check::Footprint& each) { each.add(memory + 130, 4, false, {.site = 20}); });

  const std::vector<check::Finding> findings = witness.findings();
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].fault, check::Fault::unordered);
  EXPECT_EQ(findings[0].deed.line, 20);
  EXPECT_EQ(findings[0].other->line, 11);
  EXPECT_THAT(findings[0].allocation, HasSubstr("20000 bytes"));
  EXPECT_EQ(findings[0].detail,
            fmt::format("at offset 130. Nothing orders kernel 'k' on {} after kernel 'k' on {}",
                        two->name(), one->name()));
}

TEST_F(Order, AHiddenWaitIsNoOrder) {
  one->enqueue(fill(buffer, 'a'))->wait(core::Wait::hidden);
  two->enqueue(fill(buffer, 'b'));
  EXPECT_EQ(witness.faults(), 1);
}

TEST_F(Order, SeeingTheEndOnlyAfterEnqueueingIsNoOrder) {
  core::UserEvent gate;
  one->enqueue(fill(buffer, 'a'));
  two->enqueue(core::Marker{}, after(gate));
  two->enqueue(fill(buffer, 'b'));
  gate.settle(Outcome::succeeded);
  one->finish();
  EXPECT_EQ(witness.faults(), 1);
}

TEST_F(Order, AUserEventPassesOnWhatTheHostHadSeen) {
  core::UserEvent gate;
  one->enqueue(fill(buffer, 'a'));
  two->enqueue(fill(buffer, 'b'), after(gate));
  std::thread([&] { one->finish(); }).join();
  gate.settle(Outcome::succeeded);
}

TEST_F(Order, AMessagePassesOnOrder) {
  const auto send = std::make_shared<Errand>();
  const auto receive = std::make_shared<Errand>();
  two->enqueue(receive->call());
  two->enqueue(fill(buffer, 'b'));
  one->enqueue(fill(buffer, 'a'));
  const auto sending = one->enqueue(send->call());
  ASSERT_TRUE(eventually([&] { return sending->status() == core::Status::running; }));
  receive->succeed();
  send->succeed();
}

TEST_F(Order, AMessageTouchesWhatItSaysItUses) {
  for (const bool is_exact : {false, true}) {
    one->enqueue(
        core::Call{[] { return nullptr; }, {{buffer, {0, 8}, core::Access::modify, is_exact}}});
    two->enqueue(fill(buffer, 'b'));
    EXPECT_EQ(witness.faults(), is_exact ? 1 : 0);
    one->finish();
    two->finish();
  }
}

TEST_F(Order, OnlyTheLatestCommandsAreRemembered) {
  for (const std::size_t between : {check::Past::window - 1, check::Past::window}) {
    const auto write = [&](std::size_t offset) {
      return
          [=, this](check::Footprint& each) { each.add(memory + offset, 1, true, {.site = 30}); };
    };
    for (std::size_t offset = 0; offset <= between; ++offset) {
      touch(*one, write(offset));
    }
    touch(*two, write(0));
    EXPECT_EQ(witness.faults(), between < check::Past::window ? 1 : 0);
    one->finish();
    two->finish();
  }
}

TEST_F(Order, FootprintsClashOnlyWhereTheyShareAByteThatIsWritten) {
  std::mt19937 random(1);
  for (int round = 0; round < 100; ++round) {
    std::array<std::set<std::size_t>, 2> touched;
    std::array<std::set<std::size_t>, 2> written;
    for (const int side : {0, 1}) {
      touch(side == 0 ? *one : *two, [&](check::Footprint& footprint) {
        for (int count = 0; count < 12; ++count) {
          const std::size_t bytes = 1 + (random() % (round % 2 == 0 ? 40 : 150));
          const std::size_t start = random() % (buffer->size() - bytes);
          const bool is_write = random() % 2 == 0;
          footprint.add(memory + start, bytes, is_write, {.site = 40});
          for (std::size_t byte = start; byte < start + bytes; ++byte) {
            touched[side].insert(byte);
            if (is_write) {
              written[side].insert(byte);
            }
          }
        }
      });
    }
    const bool clashes = std::ranges::any_of(touched[0], [&](std::size_t byte) {
      return written[1].contains(byte) || (written[0].contains(byte) && touched[1].contains(byte));
    });
    ASSERT_EQ(witness.faults(), clashes ? 1 : 0) << "round " << round;
    one->finish();
    two->finish();
  }
}

TEST_F(Order, TheVerdictOnARandomProgramIsThatOfItsPromises) {
  std::mt19937 random(2);
  for (int round = 0; round < 200; ++round) {
    const std::array queues{one, two, make_queue(device, {.in_order = false})};
    struct Step {
      std::shared_ptr<core::Task> task;
      std::size_t queue, byte;
      std::uint32_t past;  ///< A bit for each step, itself too.
    };
    std::vector<Step> steps;
    std::uint32_t seen = 0;
    bool clashes = false;
    for (unsigned index = 0; index < 10; ++index) {
      Step step{.queue = random() % 3, .byte = random() % 8, .past = seen | 1U << index};
      std::vector<core::Event*> events;
      for (const Step& earlier : steps) {
        const bool is_named = random() % 4 == 0;
        if (is_named) {
          events.push_back(earlier.task.get());
        }
        step.past |= is_named || (earlier.queue == step.queue && step.queue < 2) ? earlier.past : 0;
      }
      for (const Step& earlier : steps) {
        clashes |= earlier.byte == step.byte && (earlier.past & ~step.past) != 0;
      }
      step.task = queues[step.queue]->enqueue(fill(buffer, 'x', {step.byte, 1}), events);
      steps.push_back(step);
      if (random() % 2 == 0) {
        step.task->wait(core::Wait::hidden);
      }
      if (const std::size_t finished = random() % 12; finished < queues.size()) {
        queues[finished]->finish();
        for (const Step& each : steps) {
          seen |= each.queue == finished ? each.past : 0;
        }
      }
    }
    std::ranges::for_each(queues, &core::Queue::finish);
    ASSERT_EQ(witness.faults() != 0, clashes) << "round " << round;
  }
}

}  // namespace
}  // namespace weft::test
