#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "api/cuda/context.hpp"
#include "core/queue.hpp"

namespace weft::cuda {

/// Makes a device's legacy queue wait for the blocking queues, and those for it. Only a change from
/// one side to the other costs anything, so idle queues are free and busy ones share no lock.
class ImplicitOrder {
 public:
  /// What a blocking queue has seen of the legacy one.
  struct Member {
    std::atomic<std::uint64_t> legacy_commands = 0;  ///< That it follows.
    std::atomic<std::uint64_t> round = 0;            ///< In which it was last listed.
  };

  explicit ImplicitOrder(std::shared_ptr<core::Queue> legacy) : legacy_(std::move(legacy)) {}

  /// Each command is enqueued between a `before` and an `after`.
  void before_legacy_command();
  void after_legacy_command() { ++legacy_commands_; }
  void before_command(core::Queue& blocking, Member& member);
  void after_command(const std::shared_ptr<core::Queue>& blocking, Member& member);
  /// For a blocking queue that gets no more commands.
  void retire(core::Queue& blocking, const Member& member);

  /// The blocking queues' work that the legacy queue does not follow yet, and that is not past.
  Tasks unfollowed_work();

 private:
  [[nodiscard]] Tasks last_tasks() const;

  std::shared_ptr<core::Queue> legacy_;
  std::atomic<std::uint64_t> legacy_commands_ = 0;
  std::atomic<std::uint64_t> round_ = 1;  ///< Moves on when the list is emptied.
  std::mutex mutex_;
  /// Those used since the last legacy command. A queue lasts for as long as it has work.
  std::vector<std::weak_ptr<core::Queue>> listed_;
  /// The last tasks of retired ones. They can end, and their queue with them, and not be past.
  Tasks orphans_;
};

}  // namespace weft::cuda
