#include <fuzzer/FuzzedDataProvider.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <list>

#include "comm/request.hpp"
#include "comm/tuning.hpp"

// The input is what the other end of a connection says, between operations of this end. Whatever it
// is, no memory but the given may be touched, and every operation ends once the peer is lost.
namespace weft::comm {
namespace {

using Memory = std::vector<std::byte>;

constexpr int peer = 1;

class FakeParcel final : public Parcel {
 public:
  FakeParcel(Memory bytes, bool is_broken) : bytes_(std::move(bytes)), is_broken_(is_broken) {}

  [[nodiscard]] std::size_t size() const override { return bytes_.size(); }
  bool fetch(Segments into, Done done) override {
    if (size_of(into) != size()) {
      std::abort();
    }
    scatter(bytes_.data(), into);
    Progress::later([done, is_broken = is_broken_] { done(!is_broken); });
    return false;
  }

 private:
  Memory bytes_;
  bool is_broken_;
};

class FakePeer final : public Transport {
 public:
  void open(Inbox& inbox) override { inbox_ = &inbox; }
  std::string describe(int /*peer*/) override { return "fake"; }
  void abandon(int lost, std::string_view reason) override { inbox_->on_loss(lost, reason); }

  bool send(int /*peer*/, Bytes envelope, Segments body, Done /*done*/) override {
    Memory bytes(size_of(body));
    gather(body, bytes.data());
    Header header;
    std::memcpy(&header, envelope.data(), sizeof header);
    // The first collective makes the window. Each rank has filled in its half.
    if (header.kind == Kind::collective && !std::exchange(has_window_, true)) {
      std::ranges::rotate(bytes, bytes.begin() + (bytes.size() / 2));
      header.sequence = next_sequence++;
      Progress::later([=, this] { inbox_->on_message(peer, bytes_of(header), bytes); });
    }
    return true;
  }

  /// Returns when the inbox has been told, as only a poll may do that.
  void tell(const std::function<void(Inbox&)>& news) {
    std::atomic<bool> is_told = false;
    Progress::later([&] {
      news(*inbox_);
      is_told = true;
    });
    Progress::wait_until([&] { return is_told.load(); });
  }

  std::uint32_t next_sequence = 0;

 private:
  Inbox* inbox_ = nullptr;
  bool has_window_ = false;
};

class Session {
 public:
  explicit Session(FuzzedDataProvider& input) : input_(input) {
    auto transport = std::make_unique<FakePeer>();
    peer_ = transport.get();
    channel_ = open_channel({.size = 2, .transport = std::move(transport), .is_connection = true});
    window_ = channel_->open_window([this] { return Contribution{memory(256)[0]}; }, 2);
    channel_->handlers().set(0, [](ActiveMessage&) {});
    channel_->handlers().set(1, [this, into = memory(100)](ActiveMessage& message) {
      channel_->handlers().accept(std::move(*message.body), into, [](const std::exception_ptr&) {});
    });
  }

  void play() {
    while (input_.remaining_bytes() > 0) {
      input_.ConsumeBool() ? hear() : act();
    }
    peer_->tell([](Inbox& inbox) { inbox.on_loss(peer, "the input has ended"); });
    for (const OperationPtr& operation : operations_) {
      operation->wait();
    }
    channel_->close();
  }

 private:
  /// Mostly small, so that it names something that exists, or else near a limit.
  std::uint64_t number() {
    const auto byte = input_.ConsumeIntegral<std::uint8_t>();
    switch (byte) {
      case 255:
        return input_.ConsumeIntegral<std::uint64_t>();
      case 254:
        return ~std::uint64_t{input_.ConsumeIntegral<std::uint8_t>()};
      case 253:
        return tuning::most_uncut_bytes + 1;
      case 252:
        return most_body_bytes;
      case 251:
        return eager_limit + 1;
      default:
        return byte;
    }
  }

  /// A block of its own, so that the sanitizer sees an overrun.
  SegmentList memory(std::size_t size) { return segments_of(blocks_.emplace_back(size)); }

  void hear() {
    const auto byte = [&] { return input_.ConsumeIntegral<std::uint8_t>(); };
    const std::uint8_t oddities = byte();
    const auto is_odd = [&](int bit) { return ((oddities >> bit) & 1) != 0; };
    const Header header{.kind = Kind{byte()},
                        .cut = Header::Cut{is_odd(0) ? byte() : std::uint8_t{}},
                        .scalar = Scalar{byte()},
                        .reduction = Reduction{byte()},
                        .sequence = peer_->next_sequence + (is_odd(1) ? byte() : 0),
                        .label = number() + (std::uint64_t{byte()} << 32),
                        .offset = number(),
                        .size = number()};
    const bool is_in_order = header.kind != Kind::ping && header.kind != Kind::pong;
    peer_->next_sequence += is_in_order && !is_odd(1) ? 1 : 0;

    Memory envelope(sizeof header);
    std::memcpy(envelope.data(), &header, sizeof header);
    envelope.resize(is_odd(2) ? byte() : sizeof header + (is_odd(3) ? 16 : 0));
    const Memory body(number() % (2 * eager_limit));
    peer_->tell([&](Inbox& inbox) {
      if (is_odd(4)) {
        inbox.on_parcel(peer, envelope, std::make_unique<FakeParcel>(body, is_odd(5)));
      } else {
        inbox.on_message(peer, envelope, body);
      }
    });
  }

  void act() {
    const Action action = input_.PickValueInArray({Action::send, Action::receive, Action::probe,
                                                   Action::read, Action::read_some, Action::barrier,
                                                   Action::all_reduce, Action::put, Action::wait,
                                                   Action::get, Action::atomic, Action::flush});
    Request request{.action = action,
                    .channel = channel_,
                    .window = action >= Action::put ? window_ : nullptr,
                    .peer = peer,
                    .label = input_.ConsumeBool() ? 1 : 0};
    const std::size_t bytes =
        action == Action::atomic ? 4 : 4 * input_.ConsumeIntegralInRange(0, 60);
    if (action == Action::send && bytes == 0) {
      static const Memory cut_message(tuning::most_uncut_bytes + 1);
      request.in = segments_of(cut_message);
    } else {
      request.in = memory(bytes);
      request.out = memory(bytes);
    }
    Run(request, operations_.emplace_back(std::make_shared<Operation>())).start();
  }

  FuzzedDataProvider& input_;
  FakePeer* peer_;
  std::list<Memory> blocks_;
  std::shared_ptr<Channel> channel_;
  std::shared_ptr<WindowState> window_;
  std::vector<OperationPtr> operations_;
};

}  // namespace
}  // namespace weft::comm

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  FuzzedDataProvider input(data, size);
  weft::comm::Session(input).play();
  return 0;
}
