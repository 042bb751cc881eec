#pragma once

#include <poll.h>

#include <atomic>
#include <vector>

#include "base/file.hpp"
#include "core/sync.hpp"

namespace weft::comm {

/// Lets one thread sleep on descriptors, and any other wake it. The sleeper sets the alarm, looks
/// for work once more, and then sleeps.
class Alarm {
 public:
  Alarm();

  void set() { is_set_ = true; }
  void clear() { is_set_.store(false, std::memory_order_relaxed); }
  /// Also clears the alarm. It may return for no reason.
  void sleep(std::vector<pollfd> descriptors, core::Clock::duration limit);

  /// Returns false, at the cost of one load, if the alarm is not set.
  bool ring() {
    if (!is_set_ || !is_set_.exchange(false)) {
      return false;
    }
    wake();
    return true;
  }

 private:
  void wake();

  Descriptor event_;
  std::atomic<bool> is_set_ = false;
};

}  // namespace weft::comm
