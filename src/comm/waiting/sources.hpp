#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "comm/progress.hpp"
#include "comm/waiting/alarm.hpp"

namespace weft::comm {

/// All that the process polls, and the steps that polls leave for later.
class Sources {
 public:
  void add(const std::shared_ptr<Source>& source);
  void defer(Function<> step);

  /// Polls each source and runs the steps, unless another thread is at it. Returns whether anything
  /// happened.
  bool poll();

  /// Sleeps until a source has work, `alarm` rings or `deadline` comes, unless there is work or
  /// `is_over` holds already. Returns whether it got anything done instead.
  bool rest(Alarm& alarm, const std::function<bool()>& is_over, Clock::time_point deadline);

  /// For a thread that cannot count on being woken.
  [[nodiscard]] Clock::duration nap() const;
  [[nodiscard]] bool need_this_thread();
  static bool is_polling();

 private:
  using List = std::vector<std::weak_ptr<Source>>;

  /// These need `turn_`.
  bool poll_in_turn();
  bool run_steps();
  void update_list();

  std::mutex turn_;
  List list_;  ///< The polling thread's copy of `all_`.
  std::vector<Function<>> running_;
  bool has_been_busy_ = true;  ///< Since the last rest.
  std::atomic<Clock::time_point> quiet_since_;

  core::SpinLock lock_;
  List all_;
  std::vector<Function<>> steps_;
  std::atomic<bool> has_steps_ = false;
};

}  // namespace weft::comm
