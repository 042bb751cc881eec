#include "comm/progress.hpp"

#include <cstdlib>
#include <thread>

#include "base/config.hpp"
#include "comm/error.hpp"
#include "comm/tuning.hpp"
#include "comm/waiting/sources.hpp"
#include "core/device.hpp"
#include "core/dump/listing.hpp"
#include "core/fork.hpp"
#include "core/poller.hpp"

namespace weft::comm {
namespace {

constexpr Clock::time_point never = Clock::time_point::max();

std::atomic<core::Device*> unflushed = nullptr;

void replace_unflushed(core::Device* device) {
  if (unflushed.load(std::memory_order_relaxed) != device) {
    if (core::Device* const earlier = unflushed.exchange(device)) {
      earlier->flush();
    }
  }
}

Waiting waiting_for(WaitMode mode) {
  switch (mode) {
    case WaitMode::poll:
      return Waiting::poll;
    case WaitMode::sleep:
      return Waiting::sleep;
    default:
      return Waiting::poll_then_sleep;
  }
}

/// The threads that poll.
///
/// Of those that have given up polling, one is the leader, and sleeps on the sources themselves, so
/// that a message costs one wake-up. The others follow, and hear from whoever polls. The background
/// thread takes the leader's place when the application has no thread here at all.
class Pollers final : public core::Poller {
 public:
  static Pollers& instance() {
    static auto* const pollers = new Pollers;  // Static destructors close communicators.
    return *pollers;
  }

  Sources sources;
  std::atomic<Waiting> waiting = waiting_for(config().comm_wait);
  std::atomic<std::uint64_t> pending_commands = 0;

  /// A child shares its parent's queues and sockets, and must leave them alone.
  [[nodiscard]] bool is_inherited() const { return generation_ != core::ForkGuard::generation(); }

  [[nodiscard]] bool has_pending_work() const override {
    return pending_commands.load(std::memory_order_relaxed) > 0 && waiting != Waiting::sleep &&
           !is_inherited();
  }
  [[nodiscard]] bool is_tireless() const override { return waiting == Waiting::poll; }
  [[nodiscard]] bool needs_this_thread() const override {
    return !is_inherited() && (is_exiting_ || instance().sources.need_this_thread());
  }

  bool poll() override {
    if (is_inherited()) {
      return false;
    }
    note_attendance();
    return announce_if(sources.poll());
  }

  void hand_over() override {
    if (!is_inherited()) {
      is_attended_ = false;
      standby_.ring();
    }
  }

  void stir() {
    if (!Sources::is_polling()) {
      std::atomic_thread_fence(std::memory_order_seq_cst);
      if (!leader_.ring()) {
        background_.ring();
      }
    }
  }

  void announce() {
    std::atomic_thread_fence(std::memory_order_seq_cst);
    leader_.ring();
    if (followers_ > 0) {
      news_.wake();
    }
  }

  bool wait_until(const std::function<bool()>& is_over, Clock::time_point deadline) {
    is_awaited_.store(true, std::memory_order_relaxed);
    bool is_in_time = true;
    while (is_in_time && !spin([this] { return poll(); }, is_over, tuning::spin_time, deadline)) {
      is_in_time = deadline == never || Clock::now() < deadline;
      if (is_in_time && waiting != Waiting::poll) {
        sleep(is_over, deadline);
      }
    }
    is_awaited_.store(false, std::memory_order_relaxed);
    return is_in_time;
  }

 private:
  Pollers() : thread_(core::start_thread("weft-comm", [this] { serve(); })) {
    install(*this);
    std::atexit([] { instance().stop(); });
  }

  bool announce_if(bool has_news) {
    if (has_news) {
      announce();
    }
    return has_news;
  }

  /// A poll may use up the event that the background thread sleeps on, so that has to stand by.
  void note_attendance() {
    if (!is_attended_.load(std::memory_order_relaxed)) {
      is_attended_ = true;
      background_.ring();
    }
  }

  /// Returns false once nothing has happened for `patience`, or at the deadline.
  bool spin(const auto& poll, const auto& is_over, Clock::duration patience,
            Clock::time_point deadline) {
    constexpr int polls_between_clock_reads = 8;
    static thread_local Clock::duration yield_interval = tuning::shortest_yield_interval;
    Clock::time_point last_event;
    Clock::time_point last_yield;
    for (bool has_moved = true;; has_moved = false) {
      for (int polls = 0; polls < polls_between_clock_reads; ++polls) {
        if (is_over()) {
          return true;
        }
        if (poll()) {
          has_moved = true;
        } else if (waiting == Waiting::sleep) {
          return is_over();
        }
      }
      const Clock::time_point now = Clock::now();
      if (has_moved) {
        last_event = last_yield = now;
      }
      if (now >= deadline || now - last_event >= patience) {
        return is_over();
      }
      if (now - last_yield >= yield_interval) {
        if (now < crowded_until_.load(std::memory_order_relaxed) && waiting != Waiting::poll) {
          return is_over();
        }
        std::this_thread::yield();
        last_yield = Clock::now();
        yield_interval =
            last_yield - now < tuning::idle_yield
                ? std::min<Clock::duration>(2 * yield_interval, tuning::longest_yield_interval)
                : tuning::shortest_yield_interval;
        if (last_yield - now >= tuning::slow_yield) {
          crowded_until_.store(last_yield + tuning::crowded_time, std::memory_order_relaxed);
        }
      }
    }
  }

  /// Returns when there may be something to poll for.
  void sleep(const std::function<bool()>& is_over, Clock::time_point deadline) {
    if (has_leader_.exchange(true)) {
      follow(is_over, deadline);
      return;
    }
    bool has_moved = false;
    while (!has_moved && !is_over() && Clock::now() < deadline) {
      has_moved = sources.rest(leader_, is_over, deadline);
    }
    has_leader_ = false;
    note_attendance();
    behind_leader_.ring();
    announce();  // A follower has to take over.
  }

  void follow(const std::function<bool()>& is_over, Clock::time_point deadline) {
    ++followers_;
    const std::uint32_t seen = news_.value();
    if (has_leader_ && !is_over()) {
      const Clock::duration left = deadline - Clock::now();
      news_.wait_for(seen, sources.need_this_thread() ? std::min(left, sources.nap()) : left);
    }
    --followers_;
  }

  void serve() {
    const auto is_relieved = [this] { return is_attended_ || has_leader_ || is_exiting_; };
    Clock::duration standby = tuning::shortest_standby;
    while (!is_exiting_) {
      standby_.set();
      if (is_attended_.exchange(false)) {
        standby_.sleep({}, standby);
        standby = std::clamp<Clock::duration>(is_awaited_ ? standby * 4 : standby / 2,
                                              tuning::shortest_standby, tuning::longest_standby);
        continue;
      }
      standby = tuning::shortest_standby;
      standby_.clear();
      behind_leader_.set();
      if (has_leader_ && !is_exiting_) {
        behind_leader_.sleep({}, Clock::duration::max());
        continue;
      }
      behind_leader_.clear();
      const bool has_moved = sources.rest(background_, is_relieved, never);
      announce();  // Even a rest in vain may have used up what was to wake a new leader.
      if (has_moved) {
        spin([this] { return announce_if(sources.poll()); }, is_relieved,
             tuning::background_spin_time, never);
      }
    }
  }

  /// The libraries under the sources are about to be torn down.
  void stop() {
    if (is_inherited() || Sources::is_polling()) {
      return;
    }
    is_exiting_ = true;
    background_.ring();
    standby_.ring();
    behind_leader_.ring();
    thread_.join();
  }

  core::SpinLock fork_lock_;
  core::ForkGuard fork_guard_{fork_lock_};  ///< Makes sure that forks are counted.
  std::uint32_t generation_ = core::ForkGuard::generation();

  std::atomic<bool> is_attended_ = false;  ///< The application has polled lately.
  std::atomic<bool> is_awaited_ = false;   ///< A hint that it is waiting right now.
  std::atomic<bool> has_leader_ = false;
  std::atomic<bool> is_exiting_ = false;
  std::atomic<unsigned> followers_ = 0;
  std::atomic<Clock::time_point> crowded_until_;
  core::Signal news_;
  Alarm leader_;

  // The background thread's three kinds of sleep.
  Alarm background_;
  Alarm standby_;
  Alarm behind_leader_;
  std::thread thread_;
};

}  // namespace

void Progress::add(const std::shared_ptr<Source>& source) {
  Pollers::instance().sources.add(source);
  stir();
}

void Progress::later(Function<> step) {
  Pollers::instance().sources.defer(std::move(step));
  stir();
}

void Progress::stir() { Pollers::instance().stir(); }

bool Progress::poll() {
  replace_unflushed(nullptr);
  return Pollers::instance().poll();
}

bool Progress::wait_until(const std::function<bool()>& is_over, Clock::time_point deadline) {
  require_may_wait();
  replace_unflushed(nullptr);
  const dump::Waiting waiting("a peer, to open or close something");
  return Pollers::instance().wait_until(is_over, deadline);
}

void Progress::announce() {
  if (!is_polling()) {  // Otherwise the end of the poll sees to it.
    Pollers::instance().announce();
  }
}

bool Progress::is_polling() { return Sources::is_polling(); }

bool Progress::is_inherited() { return Pollers::instance().is_inherited(); }

void Progress::require_own_process() {
  if (is_inherited()) {
    refuse(Fault::invalid_state,
           "a forked child cannot communicate, since its parent already did. Fork first, or exec");
  }
}

void Progress::require_may_wait() {
  require_own_process();
  if (is_polling()) {
    refuse(Fault::invalid_state,
           "the handler of an active message must not wait, since nothing moves until it returns");
  }
}

void Progress::count_commands(int change) {
  Pollers::instance().pending_commands.fetch_add(change, std::memory_order_relaxed);
}

void Progress::flush_before_waiting(core::Device& device) { replace_unflushed(&device); }

void Progress::set_waiting(Waiting waiting) { Pollers::instance().waiting = waiting; }

}  // namespace weft::comm
