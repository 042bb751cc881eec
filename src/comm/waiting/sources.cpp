#include "comm/waiting/sources.hpp"

#include <algorithm>
#include <utility>

#include "base/log.hpp"
#include "comm/tuning.hpp"

namespace weft::comm {
namespace {

thread_local bool is_in_poll = false;

/// Nobody who polls is to blame for what goes wrong, or could do anything about it.
void report_failure_of(const auto& work) noexcept {
  try {
    work();
  } catch (const std::exception& error) {
    tell_user(fmt::format("communication has failed: {}", error.what()));
  }
}

class PollScope {
 public:
  PollScope() { is_in_poll = true; }
  PollScope(const PollScope&) = delete;
  PollScope& operator=(const PollScope&) = delete;
  ~PollScope() { is_in_poll = false; }
};

}  // namespace

void Sources::add(const std::shared_ptr<Source>& source) {
  {
    const std::scoped_lock hold(lock_);
    all_.push_back(source);
  }
  defer([this] { update_list(); });
}

void Sources::defer(Function<> step) {
  const std::scoped_lock hold(lock_);
  steps_.push_back(std::move(step));
  has_steps_.store(true, std::memory_order_relaxed);
}

bool Sources::poll() {
  if (is_in_poll) {
    return false;
  }
  const std::unique_lock turn(turn_, std::try_to_lock);
  return turn && poll_in_turn();
}

bool Sources::poll_in_turn() {
  const PollScope scope;
  bool has_moved = false;
  bool has_gaps = false;
  for (const std::weak_ptr<Source>& entry : list_) {
    if (const std::shared_ptr<Source> source = entry.lock()) {
      report_failure_of([&] { has_moved |= source->poll(); });
    } else {
      has_gaps = true;
    }
  }
  has_moved |= run_steps();
  if (has_gaps) {
    update_list();
  }
  has_been_busy_ |= has_moved;
  return has_moved;
}

bool Sources::run_steps() {
  // Enough for a step's usual consequences, while a chain that never ends starves no source.
  constexpr int most_rounds = 4;
  int rounds = 0;
  for (; rounds < most_rounds && has_steps_.load(std::memory_order_relaxed); ++rounds) {
    {
      const std::scoped_lock hold(lock_);
      running_.swap(steps_);
      has_steps_.store(false, std::memory_order_relaxed);
    }
    for (Function<>& step : running_) {
      report_failure_of(std::exchange(step, nullptr));
    }
    running_.clear();
  }
  return rounds > 0;
}

void Sources::update_list() {
  const std::scoped_lock hold(lock_);
  std::erase_if(all_, [](const auto& entry) { return entry.expired(); });
  list_ = all_;
}

bool Sources::rest(Alarm& alarm, const std::function<bool()>& is_over, Clock::time_point deadline) {
  std::unique_lock turn(turn_);
  alarm.set();
  if (poll_in_turn()) {
    alarm.clear();
    return true;
  }
  const Clock::time_point now = Clock::now();
  if (std::exchange(has_been_busy_, false)) {
    quiet_since_ = now;
  }
  Clock::duration limit = deadline == Clock::time_point::max() ? Clock::duration::max()  //
                                                               : deadline - now;
  std::vector<pollfd> descriptors;
  for (const PollScope scope; const std::weak_ptr<Source>& entry : list_) {
    if (const std::shared_ptr<Source> source = entry.lock()) {
      Source::Rest rest{.is_light = true};
      report_failure_of([&] { rest = source->prepare_to_rest(); });
      limit = std::min({limit, rest.limit, rest.is_light ? nap() : limit});
      if (rest.descriptor >= 0) {
        descriptors.push_back({.fd = rest.descriptor, .events = POLLIN});
      }
    }
  }
  turn.unlock();
  if (limit.count() > 0 && !has_steps_ && !is_over()) {
    alarm.sleep(std::move(descriptors), limit);
  }
  alarm.clear();
  return false;
}

Clock::duration Sources::nap() const {
  return std::clamp<Clock::duration>((Clock::now() - quiet_since_.load()) / 4, tuning::shortest_nap,
                                     tuning::longest_nap);
}

bool Sources::need_this_thread() {
  // A source may end with the last reference to it, which must not happen under the lock.
  for (std::size_t index = 0;; ++index) {
    std::unique_lock hold(lock_);
    if (index >= all_.size()) {
      return false;
    }
    const std::shared_ptr<Source> source = all_[index].lock();
    hold.unlock();
    if (source && source->needs_this_thread()) {
      return true;
    }
  }
}

bool Sources::is_polling() { return is_in_poll; }

}  // namespace weft::comm
