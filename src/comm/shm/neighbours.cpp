#include "comm/shm/neighbours.hpp"

#include <sys/utsname.h>

#include <cstring>
#include <mutex>

#include "base/error.hpp"
#include "base/log.hpp"
#include "comm/delivery/courier.hpp"
#include "comm/shm/pigeonholes.hpp"

namespace weft::comm::shm {
namespace {

struct Card {
  std::uint64_t node = 0;
  Doorbell::Name doorbell;
  core::SharedPages::Name pigeonholes;
};

/// Only a first sieve. Two machines may share a name, but then the doorbell does not open.
std::uint64_t node_identity() {
  utsname system{};
  uname(&system);
  return std::hash<std::string_view>()(system.nodename);
}

}  // namespace

/// What is mapped of another process.
struct Neighbours::Door {
  explicit Door(const Card& card) : doorbell(card.doorbell), pigeonholes(card.pigeonholes) {}

  /// Once for all communicators. Fails if the process cannot be reached.
  static std::shared_ptr<Door> open(const Card& card) {
    static std::mutex mutex;
    static auto* const opened = new std::map<core::SharedPages::Name, std::weak_ptr<Door>>;
    const std::scoped_lock hold(mutex);
    std::weak_ptr<Door>& entry = (*opened)[card.pigeonholes];
    std::shared_ptr<Door> door = entry.lock();
    if (!door) {
      entry = door = std::make_shared<Door>(card);
    }
    return door;
  }

  Doorbell doorbell;
  Pigeonholes pigeonholes;
};

Neighbours::Neighbours(Collectives& collectives, int rank) : rank_(rank) {
  const Card own{node_identity(), Doorbell::own().name(), Pigeonholes::own().name()};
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
      neighbour.door = Door::open(card);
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
  return found != on_node_.end() && found->second.door ? &found->second.door->doorbell : nullptr;
}

void Neighbours::introduce_to(Courier& courier) const {
  for (const auto& [peer, neighbour] : on_node_) {
    if (neighbour.door) {
      courier.use_pigeonholes(peer, neighbour.door->pigeonholes);
    }
  }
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
