#pragma once

#include <sys/socket.h>

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace weft::comm::ucx {

/// An IPv4 or IPv6 address, with a port.
class Address {
 public:
  explicit Address(const sockaddr& address);
  explicit Address(const sockaddr_storage& address) : storage_(address) {}

  /// What "host:port" or "[ipv6]:port" stands for, IPv4 first. There is at least one.
  static std::vector<Address> resolve(const std::string& text);

  [[nodiscard]] const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&storage_); }
  [[nodiscard]] socklen_t size() const;
  [[nodiscard]] bool is_ipv6() const { return storage_.ss_family == AF_INET6; }
  /// The 4 or 16 bytes that name the host.
  [[nodiscard]] std::span<const std::byte> host() const;
  [[nodiscard]] bool is_wildcard() const;
  [[nodiscard]] bool is_ipv6_loopback() const;
  [[nodiscard]] bool shares_subnet(const Address& other, const Address& mask) const;
  /// In the form that `resolve` reads.
  [[nodiscard]] std::string text() const;

  /// This host's address on the route to this one. Refuses if there is no route.
  [[nodiscard]] Address source() const;

 private:
  sockaddr_storage storage_{};
};

}  // namespace weft::comm::ucx
