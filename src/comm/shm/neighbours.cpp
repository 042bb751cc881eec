#include "comm/shm/neighbours.hpp"

#include <sys/utsname.h>

#include <cstring>

#include "base/error.hpp"
#include "base/log.hpp"

namespace weft::comm::shm {
namespace {

struct Card {
  std::uint64_t node = 0;
  Doorbell::Name doorbell;
};

/// Only a first sieve. Two machines may share a name, but then the doorbell does not open.
std::uint64_t node_identity() {
  utsname system{};
  uname(&system);
  return std::hash<std::string_view>()(system.nodename);
}

}  // namespace

Neighbours::Neighbours(Collectives& collectives, int rank) : rank_(rank) {
  const Card own{node_identity(), Doorbell::own().name()};
  const std::vector<std::byte> cards =
      collectives.gather(Collectives::Purpose::meeting, bytes_of(own));
  for (std::size_t peer = 0; peer < cards.size() / sizeof(Card); ++peer) {
    Card card;
    std::memcpy(&card, &cards[peer * sizeof card], sizeof card);
    if (card.node != own.node || std::cmp_equal(peer, rank)) {
      continue;
    }
    Neighbour& neighbour = on_node_[static_cast<int>(peer)];
    try {
      neighbour.doorbell = Doorbell::open(card.doorbell);
    } catch (const weft::Error& error) {
      neighbour.obstacle = error.what();
      log(LogLevel::warning, "rank {} shares no memory with rank {}: {}", rank, peer, error.what());
    }
  }
}

const Doorbell* Neighbours::doorbell_of(int peer) const {
  if (peer == rank_) {
    return &Doorbell::own();
  }
  const auto found = on_node_.find(peer);
  return found != on_node_.end() ? found->second.doorbell.get() : nullptr;
}

std::string Neighbours::explain(int peer) const {
  if (rank_ < 0) {
    return "WEFT_COMM_TRANSPORTS or the options leave shm out, or this is a connection";
  }
  if (doorbell_of(peer) != nullptr) {
    return "it is on this node";
  }
  const auto found = on_node_.find(peer);
  return found != on_node_.end() ? found->second.obstacle : "it is on another node";
}

}  // namespace weft::comm::shm
