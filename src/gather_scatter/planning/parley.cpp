#include "gather_scatter/planning/parley.hpp"

namespace weft::gs {

using Purpose = comm::Collectives::Purpose;

Parley::Parley(comm::Channel& channel) : channel_(channel) {
  channel.collectives().run(Purpose::planning);
  ticket_ = channel.collectives().take_ticket();
}

Parley::~Parley() {
  if (std::uncaught_exceptions() > exceptions_) {
    channel_.collectives().skip(ticket_);
  }
}

std::vector<Split> Parley::splits() const {
  const int rank = channel_.rank();
  std::vector<Split> splits;
  for (int first = 0, end = channel_.size(); end - first > 1;) {
    const int half = (end - first) / 2;
    const int middle = first + half;
    Split split{.middle = middle, .is_low = rank < middle, .first = first, .end = end};
    split.peers = {split.is_low ? rank + half : std::min(rank - half, middle - 1)};
    if (rank == middle - 1 && (end - first) % 2 == 1) {
      split.peers.push_back(end - 1);
    }
    (split.is_low ? end : first) = middle;
    splits.push_back(std::move(split));
  }
  return splits;
}

std::int64_t Parley::most(std::int64_t own) const {
  return channel_.collectives().reduce_one(Purpose::planning, comm::Scalar::int64,
                                           comm::Reduction::max, own);
}

}  // namespace weft::gs
