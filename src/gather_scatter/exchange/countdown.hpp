#pragma once

#include <atomic>

#include "comm/operation.hpp"

namespace weft::gs {

/// As comm::Join, but it allocates nothing, gets its sequel last, and can then be used again.
class Countdown {
 public:
  [[nodiscard]] comm::Sequel branch() {
    ++pending_;
    return [this](const std::exception_ptr& failure) { arrive(failure); };
  }

  /// Any thread may ask, but it is sure only before `then`.
  [[nodiscard]] bool has_branches() const { return pending_ > 1; }
  /// Whether all branches so far have succeeded.
  [[nodiscard]] bool is_idle() const { return pending_ == 1 && !has_failed_; }

  void then(comm::Sequel sequel) {
    sequel_ = std::move(sequel);
    arrive(nullptr);
  }

 private:
  void arrive(const std::exception_ptr& failure) {
    if (failure && !has_failed_.exchange(true)) {
      failure_ = failure;
    }
    if (--pending_ == 0) {
      pending_.store(1, std::memory_order_relaxed);
      has_failed_.store(false, std::memory_order_relaxed);
      std::exchange(sequel_, nullptr)(std::exchange(failure_, nullptr));
    }
  }

  std::atomic<unsigned> pending_ = 1;
  std::atomic<bool> has_failed_ = false;
  std::exception_ptr failure_;
  comm::Sequel sequel_;
};

}  // namespace weft::gs
