#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <vector>

#include "comm/delivery/fragments.hpp"
#include "comm/delivery/inbox_scope.hpp"
#include "comm/shm/pigeonholes.hpp"
#include "comm/tally.hpp"

namespace weft::comm {

/// Makes of a transport a service that takes messages of any size, from any memory to any other,
/// and delivers those between two ranks in order, whichever lanes they took.
class Courier final : Inbox {
 public:
  /// Hears of one thing at a time, in an InboxScope.
  class Recipient {
   public:
    /// Throws if the message makes no sense, and the peer is then given up.
    virtual void on_letter(const Header& header, Bytes postscript, Body body) = 0;
    /// For each peer, before the first letter or ping from it or any later one.
    virtual void on_contact(int peer) = 0;
    virtual void on_loss(int peer, const std::exception_ptr& failure) = 0;

   protected:
    ~Recipient() = default;
  };

  Courier(int size, std::unique_ptr<Transport> transport, Recipient& recipient)
      : transport_(std::move(transport)), recipient_(recipient), peers_(size) {}

  void open() { transport_->open(*this); }
  /// Before any peer hears of them. Until then, a slip is refused.
  void collect_from(shm::Pigeonholes& own) { pigeonholes_ = &own; }
  /// The peer's have to last until `shut` returns.
  void use_pigeonholes(int peer, shm::Pigeonholes& theirs) { peers_[peer].pigeonholes = &theirs; }
  /// Waits until nothing is in flight. Returns false at the deadline.
  bool drain(Clock::time_point deadline = Clock::time_point::max()) {
    return in_flight_.close(deadline);
  }
  /// Stops listening, drains, and ends the transport.
  void shut();

  /// `postscript` is copied at once, and `sequel` runs when `body` may be changed.
  void post(int peer, Header header, Segments body, Sequel sequel, Bytes postscript = {});
  /// Returns false, with nothing posted, unless the transport is done with the message at once.
  bool try_post(int peer, Header header, const Segment& body, Bytes postscript = {});
  /// For messages between which no other must come. Returns the `sequence` of the first, and each
  /// must then be posted with its own.
  std::uint32_t reserve(int peer, std::uint32_t count) {
    return peers_[peer].next_to_send.fetch_add(count, std::memory_order_relaxed);
  }
  void post_reserved(int peer, Header header, Segments body, Sequel sequel, Bytes postscript = {});
  /// For a message with no body, whose failure shows as the loss of the peer.
  void tell(int peer, const Header& header, Bytes postscript = {}) {
    if (is_out_of_order(header.kind) || !try_post(peer, header, {}, postscript)) {
      post(peer, header, {}, [](const std::exception_ptr&) {}, postscript);
    }
  }
  /// Makes sure that the loss of the peer will be noticed.
  void watch(int peer) {
    if (!is_connected(peer)) {
      tell(peer, {.kind = Kind::ping});
    }
  }
  /// The loss is reported in a later poll.
  void abandon(int peer, std::string reason);

  [[nodiscard]] int size() const { return static_cast<int>(peers_.size()); }
  [[nodiscard]] bool is_connected(int peer) const { return peers_[peer].is_connected; }
  [[nodiscard]] bool is_lost(int peer) const { return peers_[peer].is_lost; }
  /// Also for a peer with which something has failed, but whose loss is yet to be reported.
  [[nodiscard]] std::exception_ptr loss_of(int peer) const;
  /// Whether anything has come from the peer since the last call. Only for the polling thread.
  bool has_heard_from(int peer) { return std::exchange(peers_[peer].was_heard, false); }

  [[nodiscard]] Transport& transport() const { return *transport_; }
  [[nodiscard]] Fragments& fragments() { return fragments_; }
  /// Whether the transport takes that memory as it is.
  [[nodiscard]] bool reaches(Segments memory) const;

  /// These make `drain` wait, for the token or for the sequel.
  Tally::Token busy() { return in_flight_.take(); }
  Sequel counted(Sequel sequel) { return keeping(busy(), std::move(sequel)); }

  /// Runs `start(done)`, which is a call of the transport's, and then the sequel.
  template <class Start>
  void track(int peer, Sequel sequel, Start start) {
    auto* const flight = new Flight{in_flight_.take(), peer, std::move(sequel)};
    try {
      if (!start(Done([this, flight](bool has_succeeded) { end(flight, has_succeeded); }))) {
        return;
      }
    } catch (const std::exception& error) {
      abandon(peer, error.what());  // Later messages would wait for this one for ever.
      end(flight, false);
      return;
    }
    end(flight, true);
  }

  /// As Progress::later, but `drain` waits for it.
  template <class Work>
  void later(Work work) {
    struct Counted {
      Tally::Token token;  // First, so that it outlasts what the work holds.
      Work work;

      void operator()() { work(); }
    };
    Progress::later(Counted{in_flight_.take(), std::move(work)});
  }

  template <class Work>
  void outside_inbox(Work work) {
    if (InboxScope::is_active()) {
      later(std::move(work));
    } else {
      work();
    }
  }

 private:
  struct Flight {
    Tally::Token token;
    int peer;
    Sequel sequel;
  };

  /// One that has overtaken another.
  struct EarlyLetter {
    Header header;
    std::vector<std::byte> postscript;
    Body body;
  };

  struct Peer {
    std::atomic<std::uint32_t> next_to_send = 0;
    std::atomic<bool> is_connected = false;
    std::atomic<bool> is_lost = false;
    std::exception_ptr loss;  ///< Is set before `is_lost`.
    std::atomic<shm::Pigeonholes*> pigeonholes = nullptr;

    // These are the polling thread's.
    bool was_heard = false;
    bool is_abandoned = false;
    std::uint32_t next_to_deliver = 0;
    std::map<std::uint32_t, EarlyLetter> early;
  };

  void on_message(int peer, Bytes header, Bytes body) override;
  void on_parcel(int peer, Bytes header, std::unique_ptr<Parcel> body) override;
  void on_loss(int peer, std::string_view reason) override;

  void receive(int peer, Bytes envelope, std::size_t size, Body::Place place);
  Body collect(const Body& slip);
  void put_in_order(const Header& header, Bytes postscript, Body body);
  void deliver(const Header& header, Bytes postscript, Body body);

  void transmit(int peer, Header header, Bytes postscript, Segments body, Sequel sequel);
  void transmit_staged(int peer, const Header& header, Bytes postscript, Segments body,
                       Sequel sequel);
  void end(Flight* flight, bool has_succeeded) const;

  std::unique_ptr<Transport> transport_;
  Recipient& recipient_;
  std::atomic<shm::Pigeonholes*> pigeonholes_ = nullptr;
  std::vector<Peer> peers_;
  Fragments fragments_{*this};
  Tally in_flight_;
  bool is_shut_ = false;  ///< The polling thread's.
};

}  // namespace weft::comm
