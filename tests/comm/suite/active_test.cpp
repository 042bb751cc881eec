#include <algorithm>
#include <atomic>
#include <cstring>

#include "comm/suite/support.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;

/// Each test has a communicator of its own, so that no handler outlives what it refers to.
class ActiveMessages : public testing::Test {
 protected:
  void TearDown() override { comm_.barrier().wait(); }

  bool handled_reaches(int count) {
    return comes_true([&] { return handled_ == count; });
  }

  static Bytes copy_of(std::span<const std::byte> bytes) {
    const auto* const start = reinterpret_cast<const unsigned char*>(bytes.data());
    return {start, start + bytes.size()};
  }

  static int number_in(const Message& message) {
    int number = 0;
    std::memcpy(&number, message.header().data(), sizeof number);
    return number;
  }

  Event send_number(std::uint32_t handler, int number, int peer, const In& data = {}) {
    return comm_.send_active(handler, std::as_bytes(one(number)), data, peer);
  }

  std::atomic<int> handled_ = 0;
  Communicator comm_ = Communicator::world();
};

TEST_F(ActiveMessages, BringTheirHeaderAndEagerData) {
  std::vector<std::pair<Bytes, Bytes>> got;
  comm_.set_handler(0xffffffff, [&](Message& message) {
    EXPECT_EQ(message.source(), left());
    EXPECT_TRUE(message.is_eager());
    got.emplace_back(copy_of(message.header()), copy_of(message.data()));
    ++handled_;
  });
  const std::vector<std::pair<Bytes, Bytes>> sent{
      {{}, {}},
      {pattern(1, 1), {}},
      {{}, pattern(2, 1)},
      {pattern(3, header_limit), pattern(4, eager_limit)}};
  for (const auto& [header, data] : sent) {
    Bytes brief = header;
    const Event send =
        comm_.send_active(0xffffffff, std::as_bytes(std::span(brief)), data, right());
    std::ranges::fill(brief, 0);
    send.wait();
  }
  ASSERT_TRUE(handled_reaches(4));
  EXPECT_EQ(got, sent);
}

TEST_F(ActiveMessages, LandWhereTheHandlerChooses) {
  const std::array<std::size_t, 5> sizes{0, 100, eager_limit + 1, large, (2 * mib) + 1};
  std::array<Bytes, 5> got;
  std::mt19937 random(1);
  comm_.set_handler(1, [&](Message& message) {
    const int index = number_in(message);
    EXPECT_EQ(message.bytes(), sizes.at(index));
    EXPECT_EQ(message.is_eager(), index < 2);
    got[index] = blank(message.bytes());
    message.receive(Out::scattered(cut(got[index], index + 1, random)),
                    [&, index](const Error* error) {
                      EXPECT_EQ(error, nullptr);
                      EXPECT_TRUE(is_pattern(got[index], index));
                      ++handled_;
                    });
  });
  for (int index = 0; index < 5; ++index) {
    const Bytes sent = pattern(index, sizes[index]);
    send_number(1, index, right(), sent).wait();
  }
  EXPECT_TRUE(handled_reaches(5));
}

TEST_F(ActiveMessages, AreDroppedOrTruncatedWithoutHarmToTheSender) {
  Bytes got = blank(200);
  comm_.set_handler(1, [&](Message& message) {
    EXPECT_FAULT(std::ignore = message.data(), invalid_state, "has to be received");
    ++handled_;
  });
  comm_.set_handler(2, [&](Message& message) {
    message.receive({got.data(), 100}, [&](const Error* error) {
      EXPECT_TRUE(error != nullptr && error->fault() == Fault::truncated);
      ++handled_;
    });
    EXPECT_FAULT(message.receive(got, [](const Error*) {}), invalid_state, "already");
  });
  const Bytes sent = pattern(0, large);
  send_number(1, 0, right(), sent).wait();
  send_number(2, 0, right(), sent).wait();
  ASSERT_TRUE(handled_reaches(2));
  EXPECT_TRUE(is_pattern(ByteView(got).first(100), 0));
  EXPECT_TRUE(is_blank(ByteView(got).subspan(100)));
}

TEST_F(ActiveMessages, AreKeptInOrderForALateHandler) {
  const Bytes sent = pattern(0, large);
  send_number(7, 1, right());
  const Event send = send_number(7, 2, right(), sent);
  send_number(7, 3, right());
  comm_.send({}, right(), 0);
  comm_.receive({}, left(), 0).wait();

  std::vector<int> numbers;
  Bytes got(large);
  comm_.set_handler(7, [&](Message& message) {
    numbers.push_back(number_in(message));
    message.receive(got, [&](const Error*) { ++handled_; });
  });
  send_number(7, 4, right());
  send.wait();
  ASSERT_TRUE(handled_reaches(4));
  EXPECT_THAT(numbers, ElementsAre(1, 2, 3, 4));
  EXPECT_TRUE(is_pattern(got, 0));
}

TEST_F(ActiveMessages, MayBeAnsweredByTheirHandlersWhichMayNotWait) {
  constexpr int hops = 30;
  comm_.set_handler(0, [&](Message& message) {
    if (const int hop = number_in(message); hop < hops) {
      send_number(0, hop + 1, right());
      return;
    }
    const Event never = comm_.receive({}, left(), 1);
    EXPECT_FAULT(never.wait(), invalid_state, "handler");
    EXPECT_FAULT(Window<int>::allocate(comm_, 1), invalid_state, "handler");
    EXPECT_TRUE(never.cancel());
    comm_.send({}, right(), 0);
  });
  send_number(0, 1, right());
  EXPECT_THAT(comm_.receive({}, left(), any_tag).wait(), is_message(left(), 0, 0));
}

TEST_F(ActiveMessages, AreHandledOneAtATimeAndInEachSendersOrder) {
  constexpr int threads = 3;
  constexpr int each = 30;
  std::atomic<int> inside = 0;
  std::vector<int> next(threads * ranks());
  for (int thread = 0; thread < threads; ++thread) {
    comm_.set_handler(thread, [&, thread](Message& message) {
      EXPECT_EQ(++inside, 1);
      EXPECT_EQ(number_in(message), next[(message.source() * threads) + thread]++);
      --inside;
      ++handled_;
    });
  }
  in_threads(threads, [&](int thread) {
    for (int index = 0; index < each * ranks(); ++index) {
      send_number(thread, index / ranks(), index % ranks()).wait();
    }
  });
  EXPECT_TRUE(handled_reaches(threads * each * ranks()));
}

TEST_F(ActiveMessages, GoToTheLatestHandlerAndTheOthersAreReleased) {
  const auto state = std::make_shared<int>();
  comm_.set_handler(0, [state](Message&) { ADD_FAILURE() << "a replaced handler ran"; });
  comm_.set_handler(0, [&](Message&) { ++handled_; });
  comm_.set_handler(1, [state](Message&) {});
  comm_.barrier().wait();
  send_number(0, 0, right());
  EXPECT_TRUE(handled_reaches(1));
  comm_.barrier().wait();
  comm_ = Communicator::world();
  EXPECT_TRUE(comes_true([&] { return state.use_count() == 1; }));
}

}  // namespace
}  // namespace weft::test
