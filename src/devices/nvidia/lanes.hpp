#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "core/task.hpp"
#include "devices/nvidia/gpu_clock.hpp"
#include "devices/nvidia/stream.hpp"
#include "devices/nvidia/tuning.hpp"

namespace weft::nvidia {

/// The tasks that a GPU has been given, in the streams that run them. Thread-safe.
///
/// A task goes behind the last one of its queue if it follows that, and otherwise into a lane
/// that is idle or that it comes after anyway. So an in-order queue costs one stream, and an
/// out-of-order queue or a graph gets as many as it can use. An event costs about as much as a
/// launch, so a task gets one, its fence, only if something needs its end apart from the lane's.
class Lanes {
 public:
  Lanes(Gpu& gpu, core::Device& device) : gpu_(gpu), device_(device) {}

  core::Ticket issue(std::shared_ptr<core::Task> task, std::span<const core::Ticket> after);
  /// Returns whether the task is still in flight.
  bool heed(core::Ticket ticket, core::Pipeline::Interest interest);

  /// Ends the tasks that have finished, unless another thread is at it. Returns whether any had.
  /// That may start others, so the caller must hold no lock.
  bool poll();

  [[nodiscard]] bool is_busy() const { return in_flight_ != 0; }
  /// Whether a task in flight is of prompt interest.
  [[nodiscard]] bool is_awaited() const;

 private:
  struct Entry {
    std::shared_ptr<core::Task> task;
    std::vector<core::Ticket> after;  ///< In other lanes.
    bool is_timed = false;
    Owned<EventHandle> start;  ///< Of a timed task that has work.
    Owned<EventHandle> fence;
  };

  /// Its tasks are numbered from 1.
  struct Lane {
    Lane(Gpu& gpu, core::Device& device, std::uint32_t index, core::Priority priority)
        : stream(std::make_unique<Stream>(gpu, device, priority)),
          index(index),
          priority(priority) {}

    [[nodiscard]] std::uint64_t last() const { return retired + entries.size(); }
    Entry& at(std::uint64_t number) { return entries[number - retired - 1]; }

    std::unique_ptr<Stream> stream;
    std::uint32_t index;
    core::Priority priority;
    std::uint64_t queue_id = 0;             ///< Of its last task.
    std::optional<core::Ticket> joined_by;  ///< A task that comes after all of this lane's.
    unsigned fillers = 0;                   ///< Threads that are putting a task into its stream.
    std::deque<Entry> entries;
    std::deque<std::uint64_t> fenced;
    std::uint64_t last_fenced = 0;
    std::atomic<std::uint64_t> retired = 0;
    std::array<std::atomic<std::uint64_t>, 2> last_of_interest{};
  };

  /// These need the mutex.
  Lane& choose_lane(const core::Task& task, std::span<const core::Ticket> after);
  Lane& make_lane(core::Priority priority);
  void put(Lane& lane, const core::Command& command, std::unique_lock<std::mutex>& hold);
  Owned<EventHandle> record(Lane& lane, bool is_timed);
  void fence_last(Lane& lane);
  EventHandle fence_after(core::Ticket ticket);
  void retire(Lane& lane, std::uint64_t number);

  /// These are for the thread that polls.
  bool poll_all();
  bool poll(Lane& lane);
  void complete_finished();
  void fail_all(const std::exception_ptr& reason);

  Gpu& gpu_;
  core::Device& device_;
  std::atomic<std::size_t> in_flight_ = 0;

  std::mutex mutex_;
  std::array<std::unique_ptr<Lane>, tuning::most_lanes> lanes_;
  std::atomic<std::uint32_t> lane_count_ = 0;
  std::array<std::vector<Owned<EventHandle>>, 2> spare_events_;  ///< By whether they are timed.
  std::optional<GpuClock> clock_;

  struct Finished {
    std::shared_ptr<core::Task> task;
    std::optional<std::pair<core::Clock::time_point, core::Clock::time_point>> times;
  };

  std::atomic<bool> is_polled_ = false;
  std::vector<Finished> finished_;
};

}  // namespace weft::nvidia
