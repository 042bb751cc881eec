#pragma once

#include <vector>

#include "base/units.hpp"
#include "comm/delivery/courier.hpp"

namespace weft::comm {

/// Gives up on peers that stay silent though they are pinged. Networks report a process that has
/// died, but neither one that is stopped nor a link that is cut.
///
/// It counts its own rounds and not the time, so a job that is suspended whole loses nobody.
class Liveness final : public Source {
 public:
  Liveness(Courier& courier, int rank, Duration deadline);

  bool poll() override;
  Rest prepare_to_rest() override;

 private:
  Courier& courier_;
  int rank_;
  Duration deadline_;
  Clock::duration interval_;
  Clock::time_point next_round_;
  std::vector<unsigned> unanswered_pings_;
};

}  // namespace weft::comm
