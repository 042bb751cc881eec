#include "tools/comm/exercises.hpp"

#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

namespace weft::tools {
namespace {

using comm::Event;
using Buffer = std::span<std::uint8_t>;

/// Operations in flight during a flood.
constexpr std::size_t depth = 32;

void keep_in_flight(std::size_t count, auto start) {
  std::array<Event, depth> events;
  for (std::size_t i = 0; i < count; ++i) {
    events[i % depth].wait();
    events[i % depth] = start();
  }
  std::ranges::for_each(events, &Event::wait);
}

/// Has a pattern to send, and room for the peer's.
class Transfer : public Exercise {
 public:
  bool check() override {
    const bool is_right = !has_received_ || std::ranges::equal(inbound_, pattern_);
    std::ranges::fill(inbound_, 0);
    has_received_ = false;
    return is_right;
  }

 protected:
  explicit Transfer(const Seat& seat) : seat(seat), pattern_(seat.bytes), room_(seat.bytes) {
    for (std::size_t i = 0; i < pattern_.size(); ++i) {
      pattern_[i] = static_cast<std::uint8_t>(1 + (i + seat.thread) % 251);
    }
  }

  [[nodiscard]] Buffer pattern() { return pattern_; }
  [[nodiscard]] Buffer inbound() const { return inbound_; }
  void receive_into(Buffer memory) { inbound_ = memory; }
  void expect_data(bool is_expected = true) { has_received_ = is_expected; }

  /// What to send in answer to a message.
  [[nodiscard]] Buffer answer() { return seat.echoes ? inbound_ : pattern(); }

  void ping_pong(std::size_t count, auto send, auto receive) {
    for (std::size_t i = 0; i < count; ++i) {
      if (seat.leads) {
        send(i == 0 ? pattern() : answer());
        receive();
      } else {
        receive();
        send(answer());
      }
    }
    expect_data();
  }

  /// One rank says that the round is over, and the other waits to hear it.
  void end_round(bool says_so) {
    const comm::Tag tag = signal_tags + seat.thread;
    (says_so ? world().send({}, seat.peer, tag) : world().receive({}, seat.peer, tag)).wait();
  }

  void flood_one_way(std::size_t count, auto send, auto receive) {
    seat.leads ? keep_in_flight(count, send) : keep_in_flight(count, receive);
    end_round(!seat.leads);
    expect_data(!seat.leads);
  }

  [[nodiscard]] comm::Communicator& world() const { return *seat.world; }

  static constexpr comm::Tag signal_tags = 1000;
  const Seat seat;

 private:
  std::vector<std::uint8_t> pattern_;
  std::vector<std::uint8_t> room_;
  Buffer inbound_ = room_;
  bool has_received_ = false;
};

class PlainMpi final : public Transfer {
 public:
  explicit PlainMpi(const Seat& seat) : Transfer(seat) {}

  void take_turns(std::size_t count) override {
    ping_pong(count, [&](Buffer data) { send(data); }, [&] { receive(inbound()); });
  }

  void flood(std::size_t count) override {
    std::array<MPI_Request, depth> requests;
    requests.fill(MPI_REQUEST_NULL);
    const int size = static_cast<int>(seat.bytes);
    for (std::size_t i = 0; i < count; ++i) {
      MPI_Request* const request = &requests[i % depth];
      MPI_Wait(request, MPI_STATUS_IGNORE);
      if (seat.leads) {
        MPI_Isend(pattern().data(), size, MPI_BYTE, seat.peer, seat.thread, MPI_COMM_WORLD,
                  request);
      } else {
        MPI_Irecv(inbound().data(), size, MPI_BYTE, seat.peer, seat.thread, MPI_COMM_WORLD,
                  request);
      }
    }
    MPI_Waitall(depth, requests.data(), MPI_STATUSES_IGNORE);
    seat.leads ? receive({}) : send({});
    expect_data(!seat.leads);
  }

 private:
  void send(Buffer data) const {
    MPI_Send(data.data(), static_cast<int>(data.size()), MPI_BYTE, seat.peer, seat.thread,
             MPI_COMM_WORLD);
  }
  void receive(Buffer into) const {
    MPI_Recv(into.data(), static_cast<int>(into.size()), MPI_BYTE, seat.peer, seat.thread,
             MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
};

/// An exercise in which each `Self::send` meets one `Self::receive`.
template <class Self>
class Paired : public Transfer {
 public:
  void take_turns(std::size_t count) override {
    ping_pong(
        count, [&](Buffer data) { self().send(data).wait(); }, [&] { self().receive().wait(); });
  }
  void flood(std::size_t count) override {
    flood_one_way(count, [&] { return self().send(pattern()); }, [&] { return self().receive(); });
  }

 private:
  friend Self;
  explicit Paired(const Seat& seat) : Transfer(seat) {}
  Self& self() { return static_cast<Self&>(*this); }
};

class Tagged final : public Paired<Tagged> {
 public:
  explicit Tagged(const Seat& seat) : Paired(seat) {}

  Event send(Buffer data) { return world().send(data, seat.peer, seat.thread); }
  Event receive() { return world().receive(inbound(), seat.peer, seat.thread); }
};

class Stream final : public Paired<Stream> {
 public:
  explicit Stream(const Seat& seat) : Paired(seat) {}

  Event send(Buffer data) { return world().write(data, seat.peer); }
  Event receive() { return world().read(inbound(), seat.peer); }
};

using ByteWindow = comm::Window<std::uint8_t>;

class NotifiedPut final : public Paired<NotifiedPut> {
 public:
  explicit NotifiedPut(const Seat& seat) : Paired(seat) { receive_into(window_.local()); }

  Event send(Buffer data) { return window_.put(data, seat.peer, 0, comm::Notice{}); }
  Event receive() { return window_.wait(seat.peer, comm::Notice{}); }

 private:
  ByteWindow window_ = ByteWindow::allocate(world(), seat.bytes);
};

/// The handlers answer each other, while the thread waits for word that they have finished.
class Active final : public Transfer {
 public:
  explicit Active(const Seat& seat) : Transfer(seat) {
    world().set_handler(seat.thread, [this](comm::Message& message) { on_message(message); });
  }

  void take_turns(std::size_t count) override {
    const Event sent = seat.leads ? send({count, 1}, pattern()) : Event();
    await_handlers();
    sent.wait();
    end_round(seat.leads);  // Until then, the last answer may be in flight.
    expect_data();
  }

  void flood(std::size_t count) override {
    seat.leads ? keep_in_flight(count, [&] { return send({count, 0}, pattern()); })
               : await_handlers();
    end_round(!seat.leads);
    expect_data(!seat.leads);
  }

 private:
  struct Round {
    std::uint64_t count : 63;
    std::uint64_t is_ping_pong : 1;
  };

  Event send(Round round, Buffer data) {
    return world().send_active(seat.thread, std::as_bytes(comm::one(round)), data, seat.peer);
  }

  void on_message(comm::Message& message) {
    Round round{};
    std::memcpy(&round, message.header().data(), sizeof round);
    if (message.is_eager()) {
      std::ranges::copy(message.data(), std::as_writable_bytes(inbound()).begin());
      on_arrival(round);
    } else {
      message.receive(inbound(), [this, round](const comm::Error*) { on_arrival(round); });
    }
  }

  void on_arrival(Round round) {
    const bool is_last = ++arrivals_ == round.count;
    if (round.is_ping_pong != 0 && !(is_last && seat.leads)) {
      send(round, answer());
    }
    if (is_last) {
      arrivals_ = 0;
      world().send({}, world().rank(), seat.thread);
    }
  }

  void await_handlers() { world().receive({}, world().rank(), seat.thread).wait(); }

  std::uint64_t arrivals_ = 0;
};

/// The leader acts, and its peer only waits.
class OneSided : public Transfer {
 public:
  void take_turns(std::size_t count) override {
    for (std::size_t i = 0; seat.leads && i < count; ++i) {
      start().wait();
      complete();
    }
    end_round(seat.leads);
    note(count);
  }

  void flood(std::size_t count) override {
    if (seat.leads) {
      keep_in_flight(count, [&] { return start(); });
      complete();
    }
    end_round(seat.leads);
    note(count);
  }

 protected:
  using Transfer::Transfer;

  virtual Event start() = 0;
  virtual void complete() {}
  virtual void note(std::size_t count) = 0;
};

class Put final : public OneSided {
 public:
  explicit Put(const Seat& seat) : OneSided(seat) { receive_into(window_.local()); }

 private:
  Event start() override { return window_.put(pattern(), seat.peer, 0); }
  void complete() override { window_.flush(seat.peer).wait(); }
  void note(std::size_t /*count*/) override { expect_data(!seat.leads); }

  ByteWindow window_ = ByteWindow::allocate(world(), seat.bytes);
};

class Get final : public OneSided {
 public:
  explicit Get(const Seat& seat) : OneSided(seat) {
    std::ranges::copy(pattern(), window_.local().begin());
  }

 private:
  Event start() override { return window_.get(inbound(), seat.peer, 0); }
  void note(std::size_t /*count*/) override { expect_data(seat.leads); }

  ByteWindow window_ = ByteWindow::allocate(world(), seat.bytes);
};

class FetchAndAdd final : public OneSided {
 public:
  explicit FetchAndAdd(const Seat& seat) : OneSided(seat) {}

  bool check() override {
    return seat.leads ? std::ranges::max(previous_) + 1 == total_ : window_.local()[0] == total_;
  }

 private:
  Event start() override {
    return window_.atomic(comm::Reduction::sum, 1, seat.peer, 0,
                          comm::one(previous_[started_++ % depth]));
  }
  void note(std::size_t count) override { total_ += count; }

  comm::Window<std::uint64_t> window_ = comm::Window<std::uint64_t>::allocate(world(), 1);
  std::array<std::uint64_t, depth> previous_{};
  std::uint64_t started_ = 0;
  std::uint64_t total_ = 0;
};

class Barrier final : public Exercise {
 public:
  explicit Barrier(const Seat& seat) : world_(*seat.world) {}

  void take_turns(std::size_t count) override {
    for (std::size_t i = 0; i < count; ++i) {
      world_.barrier().wait();
    }
  }
  bool check() override { return true; }  // It carries no data.

 private:
  comm::Communicator& world_;
};

class AllReduce final : public Exercise {
 public:
  explicit AllReduce(const Seat& seat)
      : world_(*seat.world),
        terms_(seat.bytes / sizeof(double), world_.rank() + 1),
        sums_(terms_.size()) {}

  void take_turns(std::size_t count) override {
    for (std::size_t i = 0; i < count; ++i) {
      world_.all_reduce(terms_, sums_, comm::Reduction::sum).wait();
    }
  }
  bool check() override {
    const double expected = 0.5 * world_.size() * (world_.size() + 1);
    return std::ranges::all_of(sums_, [&](double sum) { return sum == expected; });
  }

 private:
  comm::Communicator& world_;
  std::vector<double> terms_;
  std::vector<double> sums_;
};

template <class Kind>
std::unique_ptr<Exercise> make(const Seat& seat) {
  return std::make_unique<Kind>(seat);
}

std::size_t any_size(std::size_t bytes) { return bytes; }
std::size_t no_data(std::size_t /*bytes*/) { return 0; }
std::size_t one_word(std::size_t /*bytes*/) { return sizeof(std::uint64_t); }
std::size_t whole_doubles(std::size_t bytes) { return (bytes + 7) / 8 * 8; }
/// Reading no bytes waits for nothing.
std::size_t some_bytes(std::size_t bytes) { return std::max<std::size_t>(bytes, 1); }

using enum ExerciseKind::Shape;

constexpr auto kinds = std::to_array<ExerciseKind>({
    {"mpi", ping_pong, true, any_size, make<PlainMpi>},
    {"tagged", ping_pong, true, any_size, make<Tagged>},
    {"active", ping_pong, true, any_size, make<Active>},
    {"stream", ping_pong, false, some_bytes, make<Stream>},
    {"put", one_sided, true, any_size, make<Put>},
    {"notified-put", ping_pong, true, any_size, make<NotifiedPut>},
    {"get", one_sided, true, any_size, make<Get>},
    {"atomic", one_sided, true, one_word, make<FetchAndAdd>},
    {"barrier", collective, false, no_data, make<Barrier>},
    {"all-reduce", collective, false, whole_doubles, make<AllReduce>},
});

}  // namespace

const ExerciseKind& exercise_named(std::string_view name) {
  return kinds.at(std::ranges::find(kinds, name, &ExerciseKind::name) - kinds.begin());
}

}  // namespace weft::tools
