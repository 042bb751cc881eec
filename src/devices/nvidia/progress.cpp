#include "devices/nvidia/progress.hpp"

#include <cstdlib>
#include <utility>
#include <vector>

#include "core/poller.hpp"

namespace weft::nvidia {
namespace {

thread_local const core::Task* awaited_here = nullptr;

struct Watched {
  std::mutex mutex;
  std::vector<Progress*> all;
};

Watched& watched() {
  static auto* const list = new Watched;
  return *list;
}

/// A loop that polls, for as long as news keeps coming.
class Spin {
 public:
  void note_news() { last_news_ = {}; }

  /// Pauses for a moment, and returns false once there has been no news for `patience`.
  bool goes_on(core::Clock::duration patience) {
    const core::Clock::time_point now = core::Clock::now();
    if (last_news_ == core::Clock::time_point{}) {
      last_news_ = now;
    }
    if (now - last_news_ > tuning::time_before_yielding) {
      std::this_thread::yield();
    }
    return now - last_news_ < patience;
  }

 private:
  core::Clock::time_point last_news_;
};

}  // namespace

Progress::Progress(Gpu& gpu, core::Device& device)
    : gpu_(gpu), lanes_(gpu, device), errands_(gpu, device) {}

Progress::~Progress() {
  const std::scoped_lock hold(watched().mutex);
  std::erase(watched().all, this);
  stop_watching();
}

core::Ticket Progress::issue(std::shared_ptr<core::Task> task,
                             std::span<const core::Ticket> after) {
  start_watching();
  const core::Ticket ticket = lanes_.issue(std::move(task), after);
  rouse(Mood::dozing);
  return ticket;
}

void Progress::heed(core::Ticket ticket, Interest interest) {
  if (lanes_.heed(ticket, interest) && interest == Interest::prompt && helpers_ == 0) {
    rouse(Mood::alert);
  }
}

void Progress::submit(std::shared_ptr<core::Task> task, core::Urgency urgency) {
  start_watching();
  const bool has_runner = urgency == core::Urgency::awaited ||
                          (awaited_here != nullptr && Errands::suits(*task, *awaited_here));
  errands_.add(std::move(task));
  rouse(has_runner ? Mood::dozing : Mood::alert);
}

void Progress::flush() {
  lanes_.poll();
  if (is_stopped_) {
    errands_.run_one();
  }
}

void Progress::help(const core::Task& awaited) {
  const core::Task* const outer = std::exchange(awaited_here, &awaited);
  ++helpers_;
  for (Spin spin; !awaited.is_done();) {
    core::Poller* const poller = core::Poller::busy();
    if (lanes_.poll() || errands_.run_one(is_stopped_ ? nullptr : &awaited) ||
        (poller != nullptr && poller->poll())) {
      spin.note_news();
    } else if (!spin.goes_on(lanes_.is_busy() ? tuning::patience_with_gpu
                                              : tuning::brief_patience) &&
               !is_stopped_ && (poller == nullptr || !poller->is_tireless())) {
      break;
    }
  }
  --helpers_;
  awaited_here = outer;
  if (needs_watching()) {
    rouse(Mood::alert);
  }
}

bool Progress::needs_watching() const {
  return !errands_.is_empty() || (helpers_ == 0 && lanes_.is_awaited());
}

void Progress::start_watching() {
  gpu_.context();  // Which fails in a forked child.
  std::call_once(has_watcher_, [this] {
    [[maybe_unused]] static const int stops_at_exit = std::atexit(stop_all_watchers);
    const std::scoped_lock hold(watched().mutex);
    watcher_ = core::start_thread("weft-gpu", [this] { watch(); });
    watched().all.push_back(this);
  });
}

void Progress::rouse(Mood mood) {
  if (mood_ < mood) {
    mood_ = mood;
    alarm_.wake();
  }
}

void Progress::watch() {
  Spin spin;
  unsigned empty_naps = 0;
  for (std::uint32_t seen = alarm_.value(); !is_stopped_; seen = alarm_.value()) {
    if ((helpers_ == 0 && lanes_.poll()) || errands_.run_one()) {
      spin.note_news();
      empty_naps = 0;
      continue;
    }
    // Whoever adds work after these changes of mood sees them, and sounds the alarm.
    if (mood_ = Mood::alert; needs_watching()) {
      if (!spin.goes_on(tuning::brief_patience)) {
        alarm_.wait_for(seen, tuning::alert_nap);
      }
      continue;
    }
    spin.note_news();
    mood_ = ++empty_naps < tuning::naps_before_sleep ? Mood::dozing : Mood::asleep;
    if (needs_watching()) {
      continue;
    }
    if (lanes_.is_busy()) {
      mood_ = Mood::dozing;
      empty_naps = 0;
    }
    if (empty_naps < tuning::naps_before_sleep) {
      alarm_.wait_for(seen, tuning::idle_nap);
    } else {
      alarm_.wait(seen);
      empty_naps = 0;
    }
  }
}

void Progress::stop_watching() {
  is_stopped_ = true;
  if (watcher_.joinable() && !gpu_.is_inherited() &&
      watcher_.get_id() != std::this_thread::get_id()) {
    alarm_.wake();
    watcher_.join();
  }
}

void Progress::stop_all_watchers() {
  const std::scoped_lock hold(watched().mutex);
  for (Progress* const progress : watched().all) {
    progress->stop_watching();
  }
}

}  // namespace weft::nvidia
