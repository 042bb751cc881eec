#pragma once

#include <exception>
#include <memory>

#include "api/comm/boundary.hpp"
#include "comm/channel.hpp"

namespace weft::comm {

struct abi::Communicator {
  std::shared_ptr<Channel> channel;
};

struct abi::Window {
  std::shared_ptr<WindowState> state;
  int exceptions_at_making = std::uncaught_exceptions();
};

[[noreturn]] void refuse_closed();
/// Keeps the channel from closing during a call. Refuses one that is closed.
Tally::Token use(Channel& channel);

void require_rank(const Channel& channel, int rank);
void require_source_and_tag(const Channel& channel, int source, Tag tag);

/// The deadline of `options`, or else of the settings.
Duration deadline_in(const abi::Options& options);

}  // namespace weft::comm
