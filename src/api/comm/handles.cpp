#include "api/comm/handles.hpp"

#include "base/config.hpp"

namespace weft::comm {

void refuse_closed() {
  refuse(Fault::invalid_state,
         "the communicator has been closed, with its windows, by its destructor or MPI_Finalize");
}

Tally::Token use(Tally& users) {
  Progress::require_own_process();
  Tally::Token token = users.take_if_open();
  if (!token) {
    refuse_closed();
  }
  return token;
}

void require_rank(const Channel& channel, int rank) {
  if (rank < 0 || rank >= channel.size()) {
    blame(Fault::wrong_rank, rank, "there is no rank {}: the communicator has ranks 0 to {}", rank,
          channel.size() - 1);
  }
}

void require_source_and_tag(const Channel& channel, int source, Tag tag) {
  if (source != any_source) {
    require_rank(channel, source);
  }
  if (tag < any_tag) {
    refuse(Fault::invalid_argument, "the tag {} is negative, and is not any_tag", tag);
  }
}

Duration deadline_in(const abi::Options& options) {
  if (options.deadline_ms < 0) {
    refuse(Fault::invalid_argument, "the deadline of {} ms is negative", options.deadline_ms);
  }
  return options.deadline_ms > 0 ? Duration(options.deadline_ms) : config().comm_deadline;
}

}  // namespace weft::comm
