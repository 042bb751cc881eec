#include "core/host_call.hpp"

#include <deque>
#include <mutex>
#include <system_error>
#include <utility>

#include "base/error.hpp"
#include "core/event.hpp"
#include "core/fork.hpp"

namespace weft::core {
namespace {

/// A thread that has had nothing to do for this long ends.
constexpr std::chrono::seconds idle_lifetime{1};

thread_local bool is_inside_function = false;

struct Errand {
  std::shared_ptr<const std::function<void()>> function;
  std::shared_ptr<UserEvent> end;
};

Outcome run(const std::function<void()>& function) {
  is_inside_function = true;
  Outcome outcome = Outcome::succeeded;
  try {
    function();
  } catch (const std::exception&) {
    outcome = Outcome::failed;
  }
  is_inside_function = false;
  return outcome;
}

/// As many threads as there are errands at one time.
class HostThreads {
 public:
  static HostThreads& instance() {
    static auto* const threads = new HostThreads;  // They may run until the process ends.
    return *threads;
  }

  void post(Errand errand) {
    std::unique_lock hold(lock_);
    if (waiting_->size() < free_threads_) {
      waiting_->push_back(std::move(errand));
      hold.unlock();
      arrival_.wake(1);
      return;
    }
    hold.unlock();
    try {
      start_thread("weft-host-call", [this, errand = std::move(errand)]() mutable {
        serve(std::move(errand));
      }).detach();
    } catch (const std::system_error& error) {
      fail(Cause::out_of_resources, "cannot start a thread for a host function: {}", error.what());
    }
  }

 private:
  void serve(Errand errand) {
    for (; errand.end; errand = take()) {
      const Outcome outcome = run(*std::exchange(errand.function, nullptr));
      {
        // Before the end, which may well start the next host call of the same queue.
        const std::scoped_lock hold(lock_);
        ++free_threads_;
      }
      std::exchange(errand.end, nullptr)->settle(outcome);
    }
  }

  /// Empty if none comes in time.
  Errand take() {
    const Clock::time_point deadline = Clock::now() + idle_lifetime;
    std::unique_lock hold(lock_);
    while (waiting_->empty()) {
      const Clock::duration left = deadline - Clock::now();
      if (left.count() <= 0) {
        --free_threads_;
        return {};
      }
      const std::uint32_t seen = arrival_.value();
      hold.unlock();
      arrival_.wait_for(seen, left);
      hold.lock();
    }
    --free_threads_;
    Errand errand = std::move(waiting_->front());
    waiting_->pop_front();
    return errand;
  }

  /// The errands are the parent's. Destroying them would start the commands that follow them.
  void forget_threads() {
    inherited_.push_back(std::exchange(waiting_, std::make_unique<std::deque<Errand>>()));
    free_threads_ = 0;
  }

  SpinLock lock_;
  std::unique_ptr<std::deque<Errand>> waiting_ = std::make_unique<std::deque<Errand>>();
  std::vector<std::unique_ptr<std::deque<Errand>>> inherited_;
  std::size_t free_threads_ = 0;  ///< Never fewer than the errands that wait.
  Signal arrival_;
  ForkGuard fork_guard_{lock_, [this] { forget_threads(); }};
};

}  // namespace

Call host_call(std::function<void()> function) {
  return {[function = std::make_shared<const std::function<void()>>(std::move(function))] {
    auto end = std::make_shared<UserEvent>("its host function");
    HostThreads::instance().post({function, end});
    return end;
  }};
}

bool is_in_host_call() { return is_inside_function; }

}  // namespace weft::core
