#include <algorithm>
#include <atomic>
#include <cstring>
#include <deque>
#include <list>

#include "comm/suite/support.hpp"

// Every rank draws the same plan of all the traffic, does its own part in an order of its own, and
// compares what it gets with what the plan says. `--gtest_repeat` draws a new plan each time.
namespace weft::test {
namespace {

enum class Kind : std::uint8_t { message, stream, active, put };

constexpr std::size_t most_bytes = 80 * kib;
constexpr int tags_each = 3;

struct Transfer {
  int number;  ///< Seeds its bytes.
  Kind kind;
  int from, to;
  Tag tag;  ///< No two senders share one, so the model knows what `any_source` finds.
  std::size_t size;
  std::size_t offset;  ///< In the window.
};

std::size_t draw_size(std::mt19937& random) {
  switch (random() % 4) {
    case 0:
      return random() % 4;
    case 1:
      return eager_limit - 2 + (random() % 5);
    case 2:
      return random() % most_bytes;
    default:
      return random() % 600;
  }
}

std::vector<Transfer> draw_plan(unsigned seed, int count) {
  std::mt19937 random(seed);
  std::vector<std::size_t> used(ranks());
  std::vector<Transfer> plan;
  for (int number = 0; number < count; ++number) {
    const auto kind = random() % 2 == 0 ? Kind::message : static_cast<Kind>(random() % 4);
    const int from = random() % ranks();
    const int to = random() % ranks();
    const Tag tag = (from * tags_each) + (random() % tags_each);
    const std::size_t size = draw_size(random);
    plan.push_back({number, kind, from, to, tag, size, used[to]});
    used[to] += kind == Kind::put ? size : 0;
  }
  return plan;
}

class Player {
 public:
  Player(unsigned seed, int count) : plan_(draw_plan(seed, count)), random_(seed + rank() + 1) {
    for (const Transfer& transfer : plan_) {
      if (transfer.from == rank()) {
        outgoing_.push_back(&transfer);
      }
      if (transfer.to == rank()) {
        incoming_.push_back(&transfer);
      }
    }
    comm_.set_handler(0, [this](Message& message) { handle(message); });
  }

  void play() {
    while (!outgoing_.empty() || !incoming_.empty()) {
      if (incoming_.empty() || (!outgoing_.empty() && random_() % 2 == 0)) {
        send(*outgoing_.front());
        outgoing_.pop_front();
      } else {
        take_any();
      }
      if (random_() % 8 == 0) {
        std::ignore = comm_.try_probe(any_source, any_tag);
      }
    }
    for (const auto& check : checks_) {
      check();
    }
    wait_all(sends_);
    EXPECT_TRUE(comes_true([&] { return unhandled_ == 0; }));
    comm_.barrier().wait();
    EXPECT_EQ(comm_.try_probe(any_source, any_tag), std::nullopt);
  }

 private:
  auto pieces_of(std::span<unsigned char> bytes) {
    return cut(bytes, random_() % 3 == 0 ? 4 : 1, random_);
  }

  void send(const Transfer& transfer) {
    const auto pieces = pieces_of(buffers_.emplace_back(pattern(transfer.number, transfer.size)));
    const In data = In::scattered(pieces);
    switch (transfer.kind) {
      case Kind::message:
        sends_.push_back(comm_.send(data, transfer.to, transfer.tag));
        break;
      case Kind::stream:
        sends_.push_back(comm_.write(data, transfer.to));
        break;
      case Kind::active:
        sends_.push_back(
            comm_.send_active(0, std::as_bytes(one(transfer.number)), data, transfer.to));
        break;
      case Kind::put:
        sends_.push_back(window_.put(Data<const unsigned char>::scattered(pieces), transfer.to,
                                     transfer.offset, notice_of(transfer)));
        break;
    }
  }

  /// Asks for something like a transfer that is still to come. The model is that it gets the
  /// earliest of that sender's which fits.
  void take_any() {
    const Transfer& like = *incoming_[random_() % incoming_.size()];
    const auto wildcard = like.kind == Kind::message ? random_() % 3 : 0;
    const int source = wildcard == 1 ? any_source : like.from;
    const Tag tag = wildcard == 2 || like.kind == Kind::stream ? any_tag : like.tag;
    const auto found = std::ranges::find_if(incoming_, [&](const Transfer* other) {
      return other->kind == like.kind && other->from == like.from &&
             (tag == any_tag || other->tag == tag);
    });
    const Transfer& transfer = **found;
    incoming_.erase(found);
    switch (transfer.kind) {
      case Kind::message:
        receive(transfer, source, tag);
        break;
      case Kind::stream: {
        Bytes& got = buffers_.emplace_back(transfer.size);
        expect(comm_.read(Out::scattered(pieces_of(got)), source), got, transfer);
        break;
      }
      case Kind::active:
        ++unhandled_;
        break;
      case Kind::put:
        expect(window_.wait(source, notice_of(transfer)),
               window_.local().subspan(transfer.offset, transfer.size), transfer);
        break;
    }
  }

  void receive(const Transfer& transfer, int source, Tag tag) {
    const std::size_t room = random_() % 6 == 0 ? draw_size(random_) : transfer.size;
    Bytes& got = buffers_.emplace_back(blank(room));
    const auto event =
        std::make_shared<Event>(comm_.receive(Out::scattered(pieces_of(got)), source, tag));
    checks_.emplace_back([event, &got, &transfer] {
      const std::size_t filled = std::min(got.size(), transfer.size);
      if (filled < transfer.size) {
        EXPECT_FAULT(event->wait(), truncated, "");
      } else {
        EXPECT_THAT(event->wait(), is_message(transfer.from, transfer.tag, transfer.size));
      }
      EXPECT_TRUE(is_pattern(ByteView(got).first(filled), transfer.number));
      EXPECT_TRUE(is_blank(ByteView(got).subspan(filled)));
    });
  }

  void expect(Event event, ByteView bytes, const Transfer& transfer) {
    checks_.emplace_back([event = std::make_shared<Event>(std::move(event)), bytes, &transfer] {
      event->wait();
      EXPECT_TRUE(is_pattern(bytes, transfer.number)) << "transfer " << transfer.number;
    });
  }

  void handle(Message& message) {
    int number = 0;
    std::memcpy(&number, message.header().data(), sizeof number);
    EXPECT_GT(number, std::exchange(last_handled_.at(message.source()), number));
    EXPECT_EQ(message.bytes(), plan_.at(number).size);
    const auto got = std::make_shared<Bytes>(message.bytes());
    message.receive(*got, [this, got, number](const Error* error) {
      EXPECT_EQ(error, nullptr);
      EXPECT_TRUE(is_pattern(*got, number));
      --unhandled_;
    });
  }

  static Notice notice_of(const Transfer& transfer) {
    return {static_cast<std::uint32_t>(transfer.tag % tags_each)};
  }

  [[nodiscard]] std::size_t window_size() const {
    std::size_t size = 0;
    for (const Transfer& transfer : plan_) {
      size += transfer.kind == Kind::put && transfer.to == rank() ? transfer.size : 0;
    }
    return size;
  }

  Window<unsigned char> make_window() {
    if (plan_.front().size % 2 == 0) {
      return Window<unsigned char>::allocate(comm_, window_size());
    }
    return {comm_, buffers_.emplace_back(window_size())};
  }

  const std::vector<Transfer> plan_;
  std::mt19937 random_;
  std::deque<const Transfer*> outgoing_;
  std::deque<const Transfer*> incoming_;
  std::list<Bytes> buffers_;
  std::vector<Event> sends_;
  std::vector<std::function<void()>> checks_;
  std::vector<int> last_handled_ = std::vector(ranks(), -1);
  std::atomic<int> unhandled_ = 0;
  Communicator comm_ = Communicator::world();
  Window<unsigned char> window_ = make_window();
};

TEST(RandomTraffic, AgreesWithTheModel) {
  static unsigned seed = 0;
  for (int round = 0; round < 2; ++round) {
    SCOPED_TRACE(testing::Message() << "seed " << ++seed);
    Player(seed, 300).play();
  }
}

}  // namespace
}  // namespace weft::test
