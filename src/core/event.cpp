#include "core/event.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include "base/error.hpp"
#include "core/callback_thread.hpp"
#include "core/observer.hpp"
#include "core/poller.hpp"
#include "core/spreading_failure.hpp"
#include "core/task.hpp"

namespace weft::core {
namespace {

/// For a thread that nothing can wake. The first costs little more than the system's timer slack,
/// and the last leaves an idle rank under one percent of a core.
constexpr Clock::duration shortest_nap = std::chrono::microseconds(20);
constexpr Clock::duration longest_nap = std::chrono::milliseconds(1);

}  // namespace

const std::exception_ptr& Event::spreading_failure() const {
  static const std::exception_ptr none;
  return spread_ ? spread_->reason() : none;
}

void Event::spread(std::exception_ptr failure) {
  spread_ = failure ? std::make_shared<SpreadingFailure>(std::move(failure)) : nullptr;
}

// A thread may still hold the lock of an event that is done, and be lost in a fork. So the lock is
// only ever taken after seeing that the event is not done.

Outcome Event::wait(Wait kind) {
  const dump::Waiting waiting(listing_);
  if (!is_done()) {
    help();
  }
  while (!is_done()) {
    Poller* const poller = Poller::current();
    if (poller != nullptr && poller->needs_this_thread()) {
      nap_and_poll(*poller);
      continue;
    }
    if (poller != nullptr) {
      poller->hand_over();
    }
    sleep();
  }
  if (kind == Wait::promised) {
    note_seen();
  }
  let_callbacks_finish();
  return outcome_;
}

void Event::note_seen(Status status) const { Observer::tell(&Observer::on_seen, *this, status); }

Status Event::query() const {
  const Status now = status();
  note_seen(now);
  return now;
}

void Event::sleep(std::optional<Clock::duration> limit) {
  if (is_done()) {
    return;
  }
  std::unique_lock hold(lock_);
  if (is_done()) {
    return;
  }
  has_sleepers_ = true;
  const std::uint32_t seen = done_.value();
  hold.unlock();
  hasten();
  if (limit) {
    done_.wait_for(seen, *limit);
  } else {
    done_.wait(seen);
  }
}

void Event::nap_and_poll(Poller& poller) {
  for (Clock::duration nap = shortest_nap; !poller.poll(); nap = std::min(2 * nap, longest_nap)) {
    sleep(nap);
    if (is_done()) {
      return;
    }
  }
  if (!is_done()) {
    help();
  }
}

void Event::on(Status status, std::function<void()> callback) {
  if (this->status() < status) {
    std::unique_lock hold(lock_);
    if (this->status() < status) {
      callbacks_.push_back({status, std::move(callback)});
      hold.unlock();
      hasten();
      return;
    }
  }
  callback();
}

bool Event::add(Dependant dependant) {
  if (is_done()) {
    return false;
  }
  const std::scoped_lock hold(lock_);
  if (is_done()) {
    return false;
  }
  list(std::move(dependant));
  return true;
}

void Event::list(Dependant dependant) {
  if (first_dependant_.task) {
    more_dependants_.push_back(std::move(dependant));
  } else {
    first_dependant_ = std::move(dependant);
  }
}

/// Callbacks are posted before the status changes, so that whoever sees it can wait for them. They
/// must see it too, so they are held back for that moment.
void Event::publish(Status status) {
  std::shared_ptr<std::atomic<bool>> published;
  for (Callback& callback : callbacks_) {
    if (callback.status > status || !callback.call) {
      continue;
    }
    if (!published) {
      published = std::make_shared<std::atomic<bool>>(false);
    }
    post_callback([published, call = std::exchange(callback.call, nullptr)] {
      while (!*published) {
        std::this_thread::yield();
      }
      call();
    });
  }
  status_.store(status, std::memory_order_release);
  if (published) {
    *published = true;
  }
}

void Event::advance_to(Status status) {
  const std::scoped_lock hold(lock_);
  publish(status);
}

void Event::conclude(Outcome outcome, ReadyTasks& ready) {
  Observer::tell(&Observer::on_concluded, *this);
  std::unique_lock hold(lock_);
  outcome_ = outcome;
  publish(Status::done);
  hold.unlock();

  // Nobody changes these once the event is done.
  if (has_sleepers_) {
    done_.wake();
  }
  const auto tell = [&](Dependant& dependant) {
    if (spread_) [[unlikely]] {
      dependant.task->inherit(spread_);
    }
    const bool doomed = dependant.needs_success && outcome != Outcome::succeeded;
    ready.unblock(std::move(dependant.task), doomed);
  };
  if (first_dependant_.task) {
    tell(first_dependant_);
  }
  for (Dependant& dependant : more_dependants_) {
    tell(dependant);
  }
}

UserEvent::~UserEvent() {
  if (!settled_) {
    settle(Outcome::failed);
  }
}

void UserEvent::settle(Outcome outcome) {
  if (settled_.exchange(true)) {
    fail(Cause::invalid_state, "the user event's status has already been set");
  }
  ReadyTasks ready;
  conclude(outcome, ready);
  ready.start_all();
}

}  // namespace weft::core
