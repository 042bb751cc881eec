#pragma once

#include <atomic>
#include <mutex>
#include <thread>

#include "core/pipeline.hpp"
#include "core/sync.hpp"
#include "devices/nvidia/errands.hpp"
#include "devices/nvidia/lanes.hpp"

namespace weft::nvidia {

/// Sees a GPU's tasks to their end. A GPU tells nobody when it has finished, so a thread that waits
/// for it polls. While none does, a thread of the device's own, the watcher, looks now and then,
/// and often if something is held up. An idle GPU costs no CPU time.
class Progress final : public core::Pipeline {
 public:
  Progress(Gpu& gpu, core::Device& device);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  core::Ticket issue(std::shared_ptr<core::Task> task,
                     std::span<const core::Ticket> after) override;
  void heed(core::Ticket ticket, Interest interest) override;

  /// As those of core::Device.
  void submit(std::shared_ptr<core::Task> task, core::Urgency urgency);
  void flush();
  void help(const core::Task& awaited);

 private:
  enum class Mood : std::uint8_t { asleep, dozing, alert };

  /// Comes before a task is taken, since a task that is taken must not fail a second time.
  void start_watching();
  /// Wakes the watcher unless it is in that mood or a livelier one.
  void rouse(Mood mood);
  void watch();
  [[nodiscard]] bool needs_watching() const;
  void stop_watching();
  /// The driver ends when the process starts to, and no thread may be inside it then.
  static void stop_all_watchers();

  Gpu& gpu_;
  Lanes lanes_;
  Errands errands_;
  std::atomic<unsigned> helpers_ = 0;
  std::atomic<Mood> mood_ = Mood::asleep;
  std::atomic<bool> is_stopped_ = false;
  core::Signal alarm_;
  std::once_flag has_watcher_;
  std::thread watcher_;
};

}  // namespace weft::nvidia
