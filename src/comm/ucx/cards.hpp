#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "comm/ucx/address.hpp"

/// The network cards of this host.
namespace weft::comm::ucx {

/// There is one for each address of a card.
struct Card {
  std::string name;
  Address address;
  Address mask;
  bool is_far = false;  ///< Its socket has none of the cores that this process may use.
};

std::vector<Card> ip_cards();
/// In UCX's terms: "mlx5_0:1".
std::vector<std::string> rdma_ports();

std::optional<std::string> card_with(const Address& address, std::span<const Card> cards);

/// UCX prefers the nearest RDMA card by itself, but takes no notice of where a TCP card sits. These
/// are the cards that are left without the far ones whose subnet a near one reaches too. Empty if
/// that leaves them all.
std::vector<std::string> nearest_cards(std::span<const Card> cards);

}  // namespace weft::comm::ucx
