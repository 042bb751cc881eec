#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/settings.hpp"
#include "base/units.hpp"
#include "comm/transport.hpp"

namespace weft::comm {

class Channel;

/// A rank that is unwinding from an error of its own closes abruptly. It waits for no other rank,
/// since they may be waiting for it, and their collectives fail.
enum class Closing : std::uint8_t { orderly, abrupt };

/// What a communicator starts from.
struct Charter {
  int rank = 0;
  int size = 1;
  std::unique_ptr<Transport> transport;
  std::string reason;             ///< Why that transport, as a phrase for people.
  bool may_share_memory = false;  ///< The same on all ranks.
  bool is_connection = false;
  Duration deadline = unlimited_time;
  std::uint64_t identity = 0;  ///< The same on all ranks, and random. A connection has none.
};

/// Refuses a list that is not of the form of WEFT_COMM_TRANSPORTS.
Transports transports_named(std::string_view list);

/// Collective.
std::shared_ptr<Channel> open_channel(Charter charter);

/// For a process that is exiting with an error. From then on, closing a channel does nothing, as it
/// would wait for ranks that the launcher has yet to end.
void forsake_channels(bool is_forsaken);
bool are_channels_forsaken();

/// Whether this process has lost a peer, after which MPI_Finalize might never return.
bool has_lost_a_peer();

}  // namespace weft::comm
