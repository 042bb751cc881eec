#pragma once

#include <exception>
#include <memory>

#include "api/comm/boundary.hpp"
#include "comm/channel.hpp"

namespace weft::comm {

/// Tells a destructor whether an exception is unwinding its object.
class Unwinding {
 public:
  [[nodiscard]] Closing manner() const {
    return std::uncaught_exceptions() > exceptions_at_making_ ? Closing::abrupt : Closing::orderly;
  }

 private:
  int exceptions_at_making_ = std::uncaught_exceptions();
};

struct abi::Communicator {
  std::shared_ptr<Channel> channel;
  Unwinding unwinding;
};

struct abi::Window {
  std::shared_ptr<WindowState> state;
  Unwinding unwinding;
};

inline Channel& channel_of(abi::Communicator* communicator) {
  return *live(communicator, "communicator").channel;
}

[[noreturn]] void refuse_closed();
/// Keeps a channel or a window from closing during a call. Refuses one that is closed.
Tally::Token use(Tally& users);

void require_rank(const Channel& channel, int rank);
void require_source_and_tag(const Channel& channel, int source, Tag tag);

/// The deadline of `options`, or else of the settings.
Duration deadline_in(const abi::Options& options);

}  // namespace weft::comm
