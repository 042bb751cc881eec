#pragma once

#include <memory>
#include <optional>
#include <string>

#include "comm/progress.hpp"
#include "comm/transport.hpp"

/// All that the rest of Weft sees of UCX. In a build without it, `obstacle` says so, and the rest
/// refuses with Fault::unsupported.
namespace weft::comm::ucx {

/// Starts UCX. Returns why this process cannot use it, if it cannot.
std::optional<std::string> obstacle();

/// Collective, once no rank has an obstacle.
std::unique_ptr<Transport> make_transport(const Roster& roster);

/// A client that waits for an answer. Destroying it unaccepted rejects it.
class Request {
 public:
  virtual ~Request() = default;

  [[nodiscard]] virtual std::string address() const = 0;
  /// The transport of a connection, in which this process is `server_rank`.
  virtual std::unique_ptr<Transport> accept() = 0;
};

/// Requests and connections may outlive it.
class Listener {
 public:
  virtual ~Listener() = default;

  [[nodiscard]] virtual std::string address() const = 0;
  /// Null if none comes in time.
  virtual std::unique_ptr<Request> next(Clock::time_point deadline) = 0;
};

std::unique_ptr<Listener> listen(const std::string& address, int backlog);

/// Returns once the server has accepted. Refuses with Fault::rejected or Fault::unreachable.
std::unique_ptr<Transport> connect(const std::string& address, Clock::time_point deadline);

}  // namespace weft::comm::ucx
