#include "comm/error.hpp"
#include "comm/ucx/ucx.hpp"

/// Stands in for the rest of this folder in a build without UCX.
namespace weft::comm::ucx {
namespace {

constexpr const char* reason = "this build of Weft has no UCX";

}  // namespace

std::optional<std::string> obstacle() { return reason; }

std::unique_ptr<Transport> make_transport(const Roster& /*roster*/) {
  refuse(Fault::unsupported, "cannot use the ucx transport: {}", reason);
}

std::unique_ptr<Listener> listen(const std::string& address, int /*backlog*/) {
  refuse(Fault::unsupported, "cannot listen at {}: connections need UCX, and {}", address, reason);
}

std::unique_ptr<Transport> connect(const std::string& address, Clock::time_point /*deadline*/) {
  refuse(Fault::unsupported, "cannot connect to {}: connections need UCX, and {}", address, reason);
}

}  // namespace weft::comm::ucx
