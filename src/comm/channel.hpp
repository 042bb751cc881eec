#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "comm/delivery/courier.hpp"
#include "comm/delivery/liveness.hpp"
#include "comm/founding.hpp"
#include "comm/messages/byte_streams.hpp"
#include "comm/messages/collectives.hpp"
#include "comm/messages/handlers.hpp"
#include "comm/shm/neighbours.hpp"
#include "comm/windows/window.hpp"
#include "core/dump/listing.hpp"

namespace weft::comm {

/// What <weft/comm.hpp> calls a Communicator. It owns the protocols, hands each its messages, and
/// tells them all when a peer is gone.
class Channel final : public std::enable_shared_from_this<Channel>, Courier::Recipient {
 public:
  explicit Channel(Charter charter);

  /// Only for `open_channel`.
  void open();
  /// Collective, but for a connection. Does nothing the second time.
  void close(Closing manner = Closing::orderly);

  [[nodiscard]] int rank() const { return charter_.rank; }
  [[nodiscard]] int size() const { return charter_.size; }
  [[nodiscard]] bool is_connection() const { return charter_.is_connection; }
  [[nodiscard]] std::uint64_t identity() const { return charter_.identity; }
  [[nodiscard]] const std::string& reason() const { return charter_.reason; }

  [[nodiscard]] Courier& courier() { return courier_; }
  [[nodiscard]] Matcher& tagged() { return tagged_; }
  [[nodiscard]] Handlers& handlers() { return handlers_; }
  [[nodiscard]] ByteStreams& streams() { return streams_; }
  [[nodiscard]] Collectives& collectives() { return collectives_; }
  [[nodiscard]] WindowPost& window_post() { return window_post_; }
  [[nodiscard]] const shm::Neighbours& neighbours() const { return neighbours_; }
  /// Of the operations that `close` waits for.
  [[nodiscard]] Tally& users() { return users_; }

  /// Collective. Closing the channel closes it too.
  std::shared_ptr<WindowState> open_window(const std::function<Contribution()>& contribute,
                                           std::uint32_t notices, WindowState::Circle circle = {});

  /// Makes sure that an operation which waits for `source` hears if that is gone.
  void watch(int source);
  /// Why a message to the peer would never be received, if it would not.
  [[nodiscard]] std::exception_ptr departure_of(int peer) const;

 private:
  struct Peer {
    std::atomic<bool> has_left = false;
    std::atomic<bool> has_had_farewell = false;
  };

  void on_letter(const Header& header, Bytes postscript, Body body) override;
  void on_contact(int peer) override;
  void on_loss(int peer, const std::exception_ptr& failure) override;
  void on_farewell(int peer, Closing manner);
  void end_source(int peer, const std::exception_ptr& reason);
  void note_loss(const std::exception_ptr& failure);

  void close_windows();
  void fail_what_waits();
  void take_leave();
  void bid_farewell(int peer);
  void part();

  Charter charter_;
  Courier courier_;
  Matcher tagged_;
  Matcher parting_;
  Handlers handlers_{courier_};
  ByteStreams streams_{courier_};
  Collectives collectives_;
  WindowPost window_post_{courier_};
  shm::Neighbours neighbours_;
  std::shared_ptr<Liveness> liveness_;

  std::vector<Peer> peers_;
  Tally users_;

  std::atomic<bool> is_closing_ = false;
  Closing manner_ = Closing::orderly;  ///< Is set before `is_leaving_`.
  std::atomic<bool> is_leaving_ = false;
  std::atomic<bool> is_closed_ = false;

  std::mutex mutex_;
  std::vector<std::weak_ptr<WindowState>> windows_;  ///< In the order of their making.
  dump::Listing listing_{dump::Kind::communicator};
};

}  // namespace weft::comm
