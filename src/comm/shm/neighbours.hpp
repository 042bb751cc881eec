#pragma once

#include <map>
#include <string>

#include "comm/messages/collectives.hpp"
#include "comm/shm/doorbell.hpp"

namespace weft::comm::shm {

/// The ranks whose memory this one can map.
class Neighbours {
 public:
  /// None.
  Neighbours() = default;
  /// Collective.
  Neighbours(Collectives& collectives, int rank);

  [[nodiscard]] bool has_any() const { return !on_node_.empty(); }
  /// Null for a rank that is no neighbour.
  [[nodiscard]] const Doorbell* doorbell_of(int peer) const;
  /// Why it is one or is not, as a phrase for people.
  [[nodiscard]] std::string explain(int peer) const;
  /// Lets it leave bodies in their pigeonholes, for as long as this lasts.
  void introduce_to(Courier& courier) const;

 private:
  struct Door;
  struct Neighbour {
    std::shared_ptr<Door> door;
    std::string obstacle;
  };

  int rank_ = -1;
  std::map<int, Neighbour> on_node_;
};

}  // namespace weft::comm::shm
