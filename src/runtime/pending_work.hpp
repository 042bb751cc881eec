#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "core/queue.hpp"

/// The work in flight on many queues, for the calls that name none: a free, a reset or an exit.
namespace weft::runtime {

using Tasks = std::vector<std::shared_ptr<core::Task>>;

void wait_for(const Tasks& tasks);
/// For tasks that may be waiting for this very thread. Returns whether they ended in time.
bool wait_until(const Tasks& tasks, core::Clock::time_point deadline);
/// Programs do free what their commands still use, and waiting for those could deadlock.
void keep_until_done(const Tasks& tasks, const std::shared_ptr<const void>& object);

/// Queues, each for as long as it has a handle or a command. Thread-safe.
class QueueSet {
 public:
  void add(const std::shared_ptr<core::Queue>& queue);
  /// For each queue with work in flight, a task that ends after all of that.
  [[nodiscard]] Tasks pending_work();

 private:
  void prune();

  std::mutex mutex_;
  std::map<std::uint64_t, std::weak_ptr<core::Queue>> queues_;  ///< Each once, whatever its views.
  std::size_t prune_at_ = 0;
};

}  // namespace weft::runtime
