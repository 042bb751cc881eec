#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <exception>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "core/sync.hpp"

namespace weft::core {

/// A failure that also stops the commands which merely come after it. The tasks that it has ended
/// share one of these. Once a wait for a queue has reported it, those tasks stop nothing more in
/// that queue.
class SpreadingFailure {
 public:
  explicit SpreadingFailure(std::exception_ptr reason, bool is_news = true)
      : reason_(std::move(reason)), is_news_(is_news) {}

  [[nodiscard]] const std::exception_ptr& reason() const { return reason_; }
  [[nodiscard]] std::string message() const {
    try {
      std::rethrow_exception(reason_);
    } catch (const std::exception& error) {
      return error.what();
    }
  }

  /// True only once, however far it spreads.
  bool take_news() { return is_news_.exchange(false); }

  void note_report_by(std::uint64_t queue_id) {
    const std::scoped_lock hold(lock_);
    reporters_.push_back(queue_id);
  }
  [[nodiscard]] bool was_reported_by(std::uint64_t queue_id) const {
    const std::scoped_lock hold(lock_);
    return std::ranges::count(reporters_, queue_id) != 0;
  }

  /// Null unless it has been reported. A task that it ends after that is a new loss, which no
  /// report has covered, and so takes this in its place.
  [[nodiscard]] std::shared_ptr<SpreadingFailure> renewed() const {
    const std::scoped_lock hold(lock_);
    return reporters_.empty() ? nullptr : std::make_shared<SpreadingFailure>(reason_, false);
  }

 private:
  std::exception_ptr reason_;
  std::atomic<bool> is_news_;
  mutable SpinLock lock_;
  std::vector<std::uint64_t> reporters_;
};

}  // namespace weft::core
