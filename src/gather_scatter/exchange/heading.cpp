#include "gather_scatter/exchange/heading.hpp"

#include "comm/error.hpp"
#include "comm/messages/reduction.hpp"

namespace weft::gs {
namespace {

using comm::failure;
using comm::Fault;

std::string describe(const Intent& intent) {
  if (intent.kind != Intent::Kind::call) {
    return "one that was refused or skipped";
  }
  return fmt::format("a {}{} of {} {} field{}",
                     intent.direction == comm::Direction::transposed ? "transposed " : "",
                     comm::name_of(intent.reduction), intent.number, comm::name_of(intent.scalar),
                     intent.number == 1 ? "" : "s");
}

}  // namespace

Intent Intent::after(const std::exception_ptr& failure, int rank) {
  const comm::Error error = comm::as_error(failure);
  return {.kind = error.fault() == Fault::peer_lost   ? Kind::loss
                  : error.fault() == Fault::peer_left ? Kind::departure
                                                      : Kind::mismatch,
          .number = static_cast<std::uint32_t>(error.rank() >= 0 ? error.rank() : rank)};
}

std::exception_ptr disagreement(const Intent& own, int peer, const Intent* theirs) {
  const int culprit = theirs != nullptr ? static_cast<int>(theirs->number) : peer;
  switch (theirs != nullptr ? theirs->kind : Intent::Kind::call) {
    case Intent::Kind::loss:
      return failure(Fault::peer_lost, culprit, "rank {} is lost, as rank {} reports", culprit,
                     peer);
    case Intent::Kind::departure:
      return failure(Fault::peer_left, culprit,
                     "rank {} has closed the gather-scatter, as rank {} reports", culprit, peer);
    case Intent::Kind::mismatch:
      return failure(Fault::mismatch, culprit,
                     "the gather-scatters do not match: rank {} reports that rank {} made another "
                     "call than its own",
                     peer, culprit);
    default:
      return failure(Fault::mismatch, peer,
                     "the gather-scatters do not match: rank {} is at {}, and this rank at {}",
                     peer, theirs != nullptr ? describe(*theirs) : "another", describe(own));
  }
}

}  // namespace weft::gs
