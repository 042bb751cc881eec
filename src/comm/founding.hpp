#pragma once

#include <memory>
#include <string>

#include "base/units.hpp"
#include "comm/transport.hpp"

namespace weft::comm {

class Channel;

/// What a communicator starts from.
struct Charter {
  int rank = 0;
  int size = 1;
  std::unique_ptr<Transport> transport;
  std::string reason;             ///< Why that transport, as a phrase for people.
  bool may_share_memory = false;  ///< The same on all ranks.
  bool is_connection = false;
  Duration deadline = unlimited_time;
};

/// Collective.
std::shared_ptr<Channel> open_channel(Charter charter);
/// Collective, but for a connection. Does nothing the second time.
void close_channel(Channel& channel);

/// Whether this process has lost a peer, after which MPI_Finalize might never return.
bool has_lost_a_peer();

}  // namespace weft::comm
