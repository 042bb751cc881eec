// How many threads the pool's jobs need, and how those are woken or started.

#include <algorithm>
#include <system_error>

#include "base/log.hpp"
#include "devices/cpu/thread_pool.hpp"

namespace weft::cpu {
namespace {

/// `a - b`, or 0.
constexpr unsigned excess(unsigned a, unsigned b) { return a > b ? a - b : 0; }

}  // namespace

unsigned ThreadPool::worker_limit() const {
  return state_->host_is_away || threads_ == 1 ? threads_ : threads_ - 1;
}

unsigned ThreadPool::free_cores() const {
  return excess(threads_, state_->busy_workers + state_->busy_hosts);
}

bool ThreadPool::needs_watcher() const {
  const State& state = *state_;
  if (free_cores() == 0) {
    return false;  // Whoever frees one looks at the jobs.
  }
  return !state.deferred.empty() || workspaces_.hold_large_scratch() ||
         std::ranges::any_of(state.open, [](const Job* job) {
           return job->vacancies_up_to(job->most_threads_) > 0;
         });
}

void ThreadPool::unlock_and_summon(Hold& hold) {
  const Summons summons = plan_summons();
  hold.unlock();
  summon(summons);
}

ThreadPool::Summons ThreadPool::plan_summons() {
  State& state = *state_;
  note_neediest();
  unsigned demand = 0;
  for (auto entry = state.open.begin(); entry != state.open.end() && demand < threads_; ++entry) {
    demand += (*entry)->vacancies();
  }
  demand = excess(std::min(demand, free_cores()), state.finishing);
  if (demand > 0 && state.spinning_workers + state.spinning_hosts > 0) {
    news_.fetch_add(1, std::memory_order_relaxed);
  }
  const unsigned on_the_way = state.spinning_workers + state.called;
  const unsigned room = excess(worker_limit(), state.busy_workers);
  unsigned calls = excess(std::min(excess(demand, state.spinning_hosts), room), on_the_way);
  if (calls == 0 && !state.has_watcher && on_the_way + state.spinning_hosts == 0 &&
      needs_watcher()) {
    calls = 1;
  }
  if (calls == 0 || is_stopping_) {
    return {};
  }
  calls = std::min(calls, tuning::wakes_per_call);
  Summons summons{.to_wake = std::min(calls, state.sleeping)};
  summons.to_start = std::min(calls - summons.to_wake, threads_ - state.started);
  state.sleeping -= summons.to_wake;
  state.unanswered += summons.to_wake;
  state.started += summons.to_start;
  state.called += summons.to_wake + summons.to_start;
  return summons;
}

void ThreadPool::summon(const Summons& summons) {
  if (summons.to_wake > 0) {
    alarm_.wake(static_cast<int>(summons.to_wake));
  }
  for (unsigned count = 0; count < summons.to_start; ++count) {
    start_worker();
  }
}

void ThreadPool::start_worker() {
  try {
    std::thread worker = core::start_thread("weft-worker", [this] { serve(); });
    const Hold hold(lock_);
    state_->workers.push_back(std::move(worker));
  } catch (const std::system_error& error) {
    log(LogLevel::warning, "cannot start a worker thread: {}", error.what());
    const Hold hold(lock_);
    --state_->started;
    --state_->called;
  }
}

}  // namespace weft::cpu
