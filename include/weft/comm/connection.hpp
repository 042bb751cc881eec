#pragma once

#include <weft/comm/communicator.hpp>

/// Clients and servers, which need no launcher. A connection is a communicator of two ranks, and
/// either may destroy it alone. Addresses are "host:port" or "[ipv6]:port".
namespace weft::comm {

/// A client that waits for an answer. Dropping it rejects it.
class Request {
 public:
  explicit Request(abi::Request* handle) : handle_(handle) {}

  [[nodiscard]] std::string address() const {
    return detail::get<const char*>(abi::weft_comm_request_address, handle_.get());
  }

  [[nodiscard]] Communicator accept(const Options& options = {}) {
    const abi::Options plain = options.to_abi();
    return Communicator(
        detail::get<abi::Communicator*>(abi::weft_comm_accept, handle_.get(), &plain));
  }
  void reject() { handle_.reset(); }

 private:
  detail::Owner<abi::Request, abi::weft_comm_close_request> handle_;
};

class Listener {
 public:
  /// Binds to that address alone. Port 0 takes any that is free. While `backlog` clients wait for
  /// `next`, further ones are rejected.
  explicit Listener(const std::string& address, int backlog = 128)
      : handle_(detail::get<abi::Listener*>(abi::weft_comm_listen, address.c_str(), backlog)) {}

  [[nodiscard]] std::string address() const {
    return detail::get<const char*>(abi::weft_comm_listener_address, handle_.get());
  }

  [[nodiscard]] Request next() { return *next(std::chrono::milliseconds::max()); }
  [[nodiscard]] std::optional<Request> next(std::chrono::milliseconds timeout) {
    auto* const request =
        detail::get<abi::Request*>(abi::weft_comm_next_request, handle_.get(), timeout.count());
    return request != nullptr ? std::optional<Request>(request) : std::nullopt;
  }

 private:
  detail::Owner<abi::Listener, abi::weft_comm_close_listener> handle_;
};

/// Returns once the server has accepted.
inline Communicator connect(const std::string& address, const Options& options = {},
                            std::chrono::milliseconds timeout = std::chrono::minutes(1)) {
  const abi::Options plain = options.to_abi();
  return Communicator(detail::get<abi::Communicator*>(abi::weft_comm_connect, address.c_str(),
                                                      timeout.count(), &plain));
}

}  // namespace weft::comm
