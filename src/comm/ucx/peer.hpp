#pragma once

#include <ucp/api/ucp.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "comm/transport.hpp"

namespace weft::comm::ucx {

class Mailbox;
class Station;

/// Another process of the job, for all the communicators that have it, or the other end of one
/// connection.
struct Peer : std::enable_shared_from_this<Peer> {
  Peer(Station& home, std::size_t lanes) : station(home), endpoints(lanes) {}

  Station& station;
  std::vector<std::byte> address;  ///< Of its receiving worker. Empty for a connection.
  /// One for each lane, made when first needed, and guarded by that lane.
  std::vector<ucp_ep_h> endpoints;

  std::atomic<bool> is_lost = false;
  std::string reason;  ///< Written once, before `is_lost`.

  // The receiving lane guards these.
  bool is_buried = false;  ///< All that came from it has been taken, and its endpoints are closed.
  std::vector<Mailbox*> mailboxes;
};

/// What UCX carries before the header of each message.
struct [[gnu::packed]] Envelope {
  std::uint64_t mailbox = 0;  ///< A key that cannot be guessed. A connection has no need of it.
  std::int32_t source = 0;
};

/// No mailbox has it. See Vigil.
inline constexpr std::uint64_t echo_key = 0;

}  // namespace weft::comm::ucx
