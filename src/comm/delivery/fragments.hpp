#pragma once

#include <map>
#include <mutex>

#include "comm/delivery/body.hpp"
#include "comm/routine.hpp"

namespace weft::comm {

/// Long bodies, which travel in fragments once their receiver has pulled them. Several are under
/// way at a time, so that staging at either end overlaps the wire.
class Fragments {
 public:
  explicit Fragments(Courier& courier) : courier_(courier) {}

  /// Returns false, having ended the send, if the peer is lost.
  bool offer(int peer, std::uint32_t sequence, Segments body, Sequel sequel);
  void pull(int peer, std::uint32_t sequence, bool is_staged, Segments into, Sequel sequel);
  void decline(int peer, std::uint32_t sequence);

  void on_pull(int peer, const Header& header);
  void on_fragment(const Header& header, Body body);
  void on_loss(int peer, const std::exception_ptr& failure);

 private:
  struct Transfer;
  using TransferPtr = std::shared_ptr<Transfer>;
  using Table = std::map<std::pair<int, std::uint32_t>, TransferPtr>;

  bool enter(Table& table, int peer, std::uint32_t sequence, Segments memory, Sequel sequel);
  Routine send_fragments(TransferPtr transfer, int peer, Header request);

  Courier& courier_;
  std::mutex mutex_;
  Table offered_;
  Table pulled_;
};

}  // namespace weft::comm
