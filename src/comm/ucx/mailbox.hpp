#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "comm/ucx/peer.hpp"

namespace weft::comm::ucx {

/// Where one communicator's messages come in. The receiving lane guards all but `peers`.
class Mailbox {
 public:
  explicit Mailbox(int size) : peers(size), is_closed_to_(size) {}

  void open(Inbox& inbox) { inbox_ = &inbox; }

  void close_to(int rank) { is_closed_to_[rank] = true; }
  [[nodiscard]] bool takes_from(int rank) const {
    return static_cast<std::size_t>(rank) < is_closed_to_.size() && !is_closed_to_[rank];
  }
  void deliver(int rank, Bytes header, Bytes body) {
    if (is_ready()) [[likely]] {
      inbox_->on_message(rank, header, body);
    } else {
      keep(rank, header, body);
    }
  }
  /// `rendezvous` is UCX's description of a body that is still with the sender.
  void deliver(int rank, Bytes header, void* rendezvous, std::size_t size);

  /// For the next `catch_up`.
  void keep(int rank, Bytes header, Bytes body, void* rendezvous = nullptr, std::size_t size = 0);
  /// The header of the first message that is kept, if any is.
  std::optional<std::vector<std::byte>> take_first_header();

  /// Gives an open inbox what was kept for it, and tells it of the peers that were buried.
  void catch_up();
  void drop_kept(ucp_worker_h worker);

  std::vector<std::shared_ptr<Peer>> peers;  ///< By rank. Set before it is opened.
  std::uint64_t key = 0;                     ///< Under which its station finds it.

 private:
  struct Letter {
    int rank;
    std::vector<std::byte> header;
    std::vector<std::byte> body;
    void* rendezvous;
    std::size_t rendezvous_size;
  };

  [[nodiscard]] bool is_ready() const { return inbox_ != nullptr && kept_.empty(); }

  Inbox* inbox_ = nullptr;
  std::vector<Letter> kept_;
  std::vector<bool> is_closed_to_;
};

}  // namespace weft::comm::ucx
