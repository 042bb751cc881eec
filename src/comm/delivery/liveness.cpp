#include "comm/delivery/liveness.hpp"

#include <fmt/core.h>

#include "comm/tuning.hpp"

namespace weft::comm {

Liveness::Liveness(Courier& courier, int rank, Duration deadline)
    : courier_(courier),
      rank_(rank),
      deadline_(deadline),
      interval_(Clock::duration(std::min<Duration>(deadline, std::chrono::years(1))) /
                tuning::pings_per_deadline),
      next_round_(Clock::now() + interval_),
      unanswered_pings_(courier.size()) {}

bool Liveness::poll() {
  const Clock::time_point now = Clock::now();
  if (now < next_round_ || !courier_.transport().is_served_by_this_thread()) {
    return false;
  }
  next_round_ = now + interval_;
  for (int peer = 0; peer < courier_.size(); ++peer) {
    if (peer == rank_ || !courier_.is_connected(peer) || courier_.is_lost(peer)) {
      continue;
    }
    unsigned& pings = unanswered_pings_[peer];
    if (courier_.has_heard_from(peer)) {
      pings = 0;
    }
    if (pings++ < tuning::pings_per_deadline) {
      courier_.tell(peer, {.kind = Kind::ping});
    } else {
      courier_.abandon(peer, fmt::format("it has not answered within the deadline of {}, so it is "
                                         "stopped or its link is cut",
                                         to_string(deadline_)));
    }
  }
  return false;
}

Source::Rest Liveness::prepare_to_rest() {
  if (!courier_.transport().is_served_by_this_thread()) {
    return {};
  }
  return {.limit = std::max(next_round_ - Clock::now(), Clock::duration::zero())};
}

}  // namespace weft::comm
