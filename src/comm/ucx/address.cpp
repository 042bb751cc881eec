#include "comm/ucx/address.hpp"

#include <netdb.h>
#include <netinet/in.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <memory>
#include <string_view>

#include "comm/error.hpp"

namespace weft::comm::ucx {
namespace {

struct HostAndPort {
  std::string host;
  std::string port;
};

HostAndPort split(std::string_view text) {
  const auto complain = [&](const char* problem) {
    refuse(Fault::invalid_argument,
           "the address '{}' {}. Write it as host:port, such as 127.0.0.1:7000 or [::1]:7000", text,
           problem);
  };
  const std::size_t colon = text.rfind(':');
  if (colon == text.npos || text.ends_with(']')) {
    complain("has no port");
  }
  std::string_view host = text.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) {
    host = host.substr(1, host.size() - 2);
  } else if (host.find(':') != host.npos) {
    complain("needs brackets around its IPv6 host");
  }
  if (host.empty()) {
    complain("has no host");
  }
  const std::string_view port = text.substr(colon + 1);
  std::uint16_t number = 0;
  const auto [end, error] = std::from_chars(port.begin(), port.end(), number);
  if (error != std::errc{} || end != port.end()) {
    complain("needs a port from 0 to 65535");
  }
  return {std::string(host), std::string(port)};
}

}  // namespace

Address::Address(const sockaddr& address) {
  storage_.ss_family = address.sa_family;
  std::memcpy(&storage_, &address, size());
}

std::vector<Address> Address::resolve(const std::string& text) {
  const auto [host, port] = split(text);
  addrinfo hints{};
  hints.ai_flags = AI_NUMERICSERV;
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* first = nullptr;
  if (const int error = getaddrinfo(host.c_str(), port.c_str(), &hints, &first); error != 0) {
    refuse(Fault::unreachable, "cannot find the host of '{}': {}", text, gai_strerror(error));
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(first, freeaddrinfo);
  std::vector<Address> addresses;
  for (const addrinfo* found = first; found != nullptr; found = found->ai_next) {
    addresses.emplace_back(*found->ai_addr);
  }
  std::ranges::sort(addresses, {}, &Address::is_ipv6);
  return addresses;
}

socklen_t Address::size() const { return is_ipv6() ? sizeof(sockaddr_in6) : sizeof(sockaddr_in); }

std::span<const std::byte> Address::host() const {
  const auto bytes = std::as_bytes(std::span(&storage_, 1));
  return is_ipv6() ? bytes.subspan(offsetof(sockaddr_in6, sin6_addr), sizeof(in6_addr))
                   : bytes.subspan(offsetof(sockaddr_in, sin_addr), sizeof(in_addr));
}

bool Address::is_wildcard() const {
  return std::ranges::all_of(host(), [](std::byte part) { return part == std::byte{}; });
}

bool Address::is_ipv6_loopback() const {
  return std::ranges::equal(host(), std::as_bytes(std::span(&in6addr_loopback, 1)));
}

bool Address::shares_subnet(const Address& other, const Address& mask) const {
  if (is_ipv6() != other.is_ipv6()) {
    return false;
  }
  for (std::size_t i = 0; i < host().size(); ++i) {
    if (((host()[i] ^ other.host()[i]) & mask.host()[i]) != std::byte{}) {
      return false;
    }
  }
  return true;
}

std::string Address::text() const {
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> port{};
  getnameinfo(get(), size(), host.data(), host.size(), port.data(), port.size(),
              NI_NUMERICHOST | NI_NUMERICSERV);
  return is_ipv6() ? fmt::format("[{}]:{}", host.data(), port.data())
                   : fmt::format("{}:{}", host.data(), port.data());
}

// Connecting a datagram socket looks up the route, and sends nothing.
Address Address::source() const {
  sockaddr_storage own{};
  socklen_t own_size = sizeof own;
  const int probe = socket(storage_.ss_family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  const bool has_route = probe >= 0 && connect(probe, get(), size()) == 0 &&
                         getsockname(probe, reinterpret_cast<sockaddr*>(&own), &own_size) == 0;
  const int error = errno;
  close(probe);
  if (!has_route) {
    refuse(Fault::unreachable, "cannot connect to {}: {}", text(), std::strerror(error));
  }
  return Address(own);
}

}  // namespace weft::comm::ucx
