#include "comm/ucx/cards.hpp"

#include <ifaddrs.h>
#include <net/if.h>
#include <sched.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <memory>
#include <set>

#include "comm/error.hpp"

namespace weft::comm::ucx {
namespace {

/// A card that is not on a bus has no list of cores, and is near to all.
bool is_far(const std::string& card, const cpu_set_t& own_cores) {
  std::ifstream ranges("/sys/class/net/" + card + "/device/local_cpulist");  // "0-7,16-23"
  bool has_cores = false;
  for (unsigned first = 0; ranges >> first; ranges.ignore()) {
    unsigned last = first;
    if (ranges.peek() == '-') {
      ranges.ignore() >> last;
    }
    for (unsigned core = first; core <= last; ++core) {
      if (CPU_ISSET(core, &own_cores)) {
        return false;
      }
    }
    has_cores = true;
  }
  return has_cores;
}

}  // namespace

std::vector<Card> ip_cards() {
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) {
    refuse(Fault::system, "cannot list the network cards: {}", std::strerror(errno));
  }
  const std::unique_ptr<ifaddrs, decltype(&freeifaddrs)> owner(first, freeifaddrs);
  cpu_set_t own_cores{};
  sched_getaffinity(0, sizeof own_cores, &own_cores);

  std::vector<Card> cards;
  for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
    const int family = entry->ifa_addr != nullptr ? entry->ifa_addr->sa_family : AF_UNSPEC;
    if ((family == AF_INET || family == AF_INET6) && (entry->ifa_flags & IFF_UP) != 0) {
      std::string name(entry->ifa_name, std::strcspn(entry->ifa_name, ":"));  // Without a label.
      const bool far = is_far(name, own_cores);
      cards.push_back(
          {std::move(name), Address(*entry->ifa_addr), Address(*entry->ifa_netmask), far});
    }
  }
  return cards;
}

std::vector<std::string> rdma_ports() {
  using Listing = std::filesystem::directory_iterator;
  std::vector<std::string> ports;
  std::error_code none_there;
  for (const auto& card : Listing("/sys/class/infiniband", none_there)) {
    for (const auto& port : Listing(card.path() / "ports", none_there)) {
      ports.push_back(card.path().filename().string() + ":" + port.path().filename().string());
    }
  }
  return ports;
}

std::optional<std::string> card_with(const Address& address, std::span<const Card> cards) {
  const auto found = std::ranges::find_if(cards, [&](const Card& card) {
    return std::ranges::equal(card.address.host(), address.host());
  });
  return found != cards.end() ? std::optional(found->name) : std::nullopt;
}

std::vector<std::string> nearest_cards(std::span<const Card> cards) {
  std::set<std::string> kept;
  std::set<std::string> all;
  for (const Card& card : cards) {
    const auto stands_in = [&](const Card& other) {
      return !other.is_far && card.address.shares_subnet(other.address, card.mask);
    };
    all.insert(card.name);
    if (!card.is_far || std::ranges::none_of(cards, stands_in)) {
      kept.insert(card.name);
    }
  }
  return kept == all ? std::vector<std::string>{} : std::vector(kept.begin(), kept.end());
}

}  // namespace weft::comm::ucx
