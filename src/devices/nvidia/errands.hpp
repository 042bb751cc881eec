#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>

#include "core/task.hpp"
#include "devices/nvidia/gpu.hpp"
#include "devices/nvidia/stream.hpp"

namespace weft::nvidia {

/// The tasks that keep a thread until they are done, as copies of pageable memory do. They wait
/// here for one that has nothing better to do. Thread-safe.
class Errands {
 public:
  Errands(Gpu& gpu, core::Device& device) : gpu_(gpu), device_(device) {}

  void add(std::shared_ptr<core::Task> task);
  [[nodiscard]] bool is_empty() const { return count_ == 0; }
  /// Runs the first that suits a thread which waits for `awaited`, or the first of all. Returns
  /// whether there was one.
  bool run_one(const core::Task* awaited = nullptr);

  /// Tasks of no queue are the transfers and the staging on which others wait.
  static bool suits(const core::Task& task, const core::Task& awaited) {
    return task.queue_id() == 0 || task.leads_to(awaited);
  }

 private:
  void run(core::Task& task);

  Gpu& gpu_;
  core::Device& device_;
  std::atomic<std::size_t> count_ = 0;
  std::mutex mutex_;
  std::deque<std::shared_ptr<core::Task>> waiting_;
  std::vector<std::unique_ptr<Stream>> spare_streams_;
};

}  // namespace weft::nvidia
