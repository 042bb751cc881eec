#include "core/callback_thread.hpp"

#include <algorithm>
#include <deque>
#include <mutex>
#include <system_error>
#include <utility>

#include "base/log.hpp"
#include "core/fork.hpp"
#include "core/sync.hpp"

namespace weft::core {
namespace {

using namespace std::chrono_literals;

/// Patience shrinks while it is not rewarded, as when callbacks need a lock that the waiter holds.
constexpr Clock::duration most_patience = 50ms;
constexpr Clock::duration least_patience = 200us;

thread_local bool is_callback_thread = false;

class CallbackThread {
 public:
  static CallbackThread& instance() {
    static auto* const thread = new CallbackThread;  // It runs until the process ends.
    return *thread;
  }

  void post(std::function<void()> callback) {
    std::unique_lock hold(lock_);
    waiting_.push_back(std::move(callback));
    ++posted_;
    const bool must_start = !std::exchange(started_, true);
    hold.unlock();
    if (must_start) {
      start();
    }
    arrival_.wake();
  }

  void let_finish() {
    const std::uint64_t goal = posted_;
    if (finished_ >= goal || is_callback_thread) {
      return;
    }
    const Clock::duration patience = patience_;
    const Clock::time_point deadline = Clock::now() + patience;
    for (;;) {
      const std::uint32_t seen = progress_.value();
      const std::uint64_t finished = finished_;
      if (finished >= goal) {
        patience_ = std::min(patience * 2, most_patience);
        return;
      }
      if (stuck_ == finished + 1) {
        return;
      }
      const Clock::duration left = deadline - Clock::now();
      if (left <= 0ms) {
        stuck_ = finished + 1;
        patience_ = std::max(patience / 4, least_patience);
        return;
      }
      progress_.wait_for(seen, left);
    }
  }

 private:
  void start() {
    try {
      start_thread("weft-callbacks", [this] { serve(); }).detach();
    } catch (const std::system_error& error) {
      tell_user(fmt::format("callbacks are delayed, as no thread can start: {}", error.what()));
      const std::scoped_lock hold(lock_);
      started_ = false;
    }
  }

  void serve() {
    is_callback_thread = true;
    for (;;) {
      const std::uint32_t seen = arrival_.value();
      if (std::function<void()> callback = take()) {
        callback();
        callback = nullptr;
        ++finished_;
        progress_.wake();
      } else {
        arrival_.wait(seen);
      }
    }
  }

  std::function<void()> take() {
    const std::scoped_lock hold(lock_);
    if (waiting_.empty()) {
      return {};
    }
    std::function<void()> callback = std::move(waiting_.front());
    waiting_.pop_front();
    return callback;
  }

  /// The parent runs these. Destroying them here could call into the application in mid-fork.
  void forget_thread() {
    for (std::function<void()>& callback : waiting_) {
      inherited_.push_back(std::move(callback));
    }
    waiting_.clear();
    finished_ = posted_.load();
    started_ = false;
  }

  SpinLock lock_;
  std::deque<std::function<void()>> waiting_;
  std::deque<std::function<void()>> inherited_;
  bool started_ = false;
  std::atomic<std::uint64_t> posted_ = 0;
  std::atomic<std::uint64_t> finished_ = 0;
  std::atomic<std::uint64_t> stuck_ = 0;  ///< The callback, from 1, that a waiter last gave up on.
  std::atomic<Clock::duration> patience_ = most_patience;
  Signal arrival_;
  Signal progress_;
  ForkGuard fork_guard_{lock_, [this] { forget_thread(); }};
};

}  // namespace

void post_callback(std::function<void()> callback) {
  CallbackThread::instance().post(std::move(callback));
}

void let_callbacks_finish() { CallbackThread::instance().let_finish(); }

}  // namespace weft::core
