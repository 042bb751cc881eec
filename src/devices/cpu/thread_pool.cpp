#include "devices/cpu/thread_pool.hpp"

#include <algorithm>

#include "core/poller.hpp"

namespace weft::cpu {
namespace {

/// Jobs that a host looks through for its own, however many an out-of-order queue has made ready.
constexpr std::size_t search_depth = 64;

thread_local bool is_in_job = false;

bool is_sweep(const Job& job) { return std::holds_alternative<core::Sweep>(job.task().command()); }

/// Nothing tells which command a sweep is part of, but it always ends, so any host can take it.
bool may_lead_to(const Job& job, const core::Task& awaited) {
  return job.task().leads_to(awaited) || is_sweep(job);
}

}  // namespace

ThreadPool::ThreadPool(unsigned threads, CpuSet cpus, bool is_crowded)
    : threads_(threads),
      cpus_(std::move(cpus)),
      time_between_yields_(is_crowded ? core::Clock::duration() : tuning::time_between_yields) {}

ThreadPool::~ThreadPool() {
  Hold hold(lock_);
  is_stopping_ = true;
  ++news_;
  // A worker may be in the middle of starting another.
  while (state_->workers.size() != state_->started) {
    hold.unlock();
    std::this_thread::yield();
    hold.lock();
  }
  hold.unlock();
  alarm_.wake();
  for (std::thread& worker : state_->workers) {
    worker.join();
  }
}

void ThreadPool::post(std::unique_ptr<Job> job, core::Urgency urgency) {
  Hold hold(lock_);
  State& state = *state_;
  job->posted_at_check_ = state.last_post_at_check = state.checks;
  // A routine cannot leave its thread, so neither do its sweeps give way.
  job->neediest_ = is_in_job && is_sweep(*job) ? nullptr : &neediest_;
  flushes_since_post_.store(0, std::memory_order_relaxed);
  if (urgency == core::Urgency::now) {
    open(job.get());
  } else {
    state.deferred.push_back(job.get());
    has_deferred_.store(true, std::memory_order_relaxed);
  }
  [[maybe_unused]] const Job* const listed = job.release();
  if (urgency != core::Urgency::awaited) {
    unlock_and_summon(hold);
  }
}

void ThreadPool::flush() {
  const bool is_polling = ++flushes_since_post_ == tuning::flushes_of_a_poller;
  if (is_polling || has_deferred_.load(std::memory_order_relaxed)) {
    Hold hold(lock_);
    state_->host_is_away |= is_polling;
    open_deferred_jobs();
    unlock_and_summon(hold);
  }
}

void ThreadPool::help(const core::Task& awaited) {
  Hold hold(lock_);
  if (is_in_job) {
    help_routine(awaited, hold);
    return;
  }
  State& state = *state_;
  while (!awaited.is_done()) {
    if (Job* const job = job_for_host(awaited)) {
      note_neediest();
      if (job->is_outranked()) {
        // The other job might never end while this thread is in it, so a worker gets the core.
        state.host_is_away = true;
        break;
      }
      state.host_is_away = false;
      take_part(*job, Role::host, hold);
      continue;
    }
    open_deferred_jobs();  // One of them may be in its way.
    const bool has_core = free_cores() > state.spinning_hosts;
    const bool is_of_use = threads_ > 1 || core::Poller::busy() != nullptr;
    if (!has_core || !is_of_use || !spin(hold, state.spinning_hosts, &awaited)) {
      state.host_is_away = true;
      break;
    }
  }
  unlock_and_summon(hold);
}

/// A routine lends its own core to its sweep. Every other thread may be in a routine too, so it
/// leaves only what those in the sweep are sure to finish.
void ThreadPool::help_routine(const core::Task& sweep, Hold& hold) {
  State& state = *state_;
  open_deferred_jobs();
  const auto found = std::find_if(state.open.rbegin(), state.open.rend(),
                                  [&](const Job* job) { return &job->task() == &sweep; });
  if (found != state.open.rend() && (*found)->vacancies() > 0) {
    take_part(**found, Role::routine, hold);
  }
  unlock_and_summon(hold);
  const core::Clock::time_point deadline = core::Clock::now() + tuning::spin_time;
  while (!sweep.is_done() && core::Clock::now() < deadline) {
    core::relax();
  }
}

void ThreadPool::serve() {
  cpus_.confine_this_thread();
  auto workspace = std::make_unique<Workspace>();  // A thread's first allocation is slow.
  Hold hold(lock_);
  workspaces_.give_back(std::move(workspace));
  State& state = *state_;
  --state.called;
  bool may_spin = true;
  while (!is_stopping_) {
    if (Job* const job = job_for_worker()) {
      take_part(*job, Role::worker, hold);
      may_spin = true;
      continue;
    }
    const unsigned awake = state.busy_workers + state.spinning_workers;
    const unsigned spinners = state.spinning_workers + state.spinning_hosts;
    const bool is_of_use = awake < (state.host_is_away ? threads_ : threads_ - 1) ||
                           (spinners == 0 && core::Poller::busy() != nullptr);
    if (may_spin && is_of_use && free_cores() > spinners) {
      may_spin = spin(hold, state.spinning_workers, nullptr);
    } else {
      sleep(hold);
      may_spin = true;
    }
  }
}

/// Returns when the worker is called, or when it keeps watch and finds work.
void ThreadPool::sleep(Hold& hold) {
  State& state = *state_;
  ++state.sleeping;
  core::Poller* unattended =
      state.spinning_workers + state.spinning_hosts == 0 ? core::Poller::current() : nullptr;
  for (;;) {
    const bool watches =
        !state.has_watcher &&
        (needs_watcher() || state.checks - state.last_post_at_check < tuning::quiet_checks);
    state.has_watcher |= watches;
    const std::uint32_t seen = alarm_.value();
    std::vector<Mapping> unused =
        watches ? workspaces_.release_unused_scratch() : std::vector<Mapping>{};
    hold.unlock();
    unused.clear();
    if (unattended != nullptr) {
      std::exchange(unattended, nullptr)->hand_over();
    }
    if (watches) {
      alarm_.wait_for(seen, tuning::watch_interval);
    } else {
      alarm_.wait(seen);
    }
    hold.lock();
    if (watches) {
      state.has_watcher = false;
    }
    // Calls are not addressed, so whichever sleeper comes first answers.
    if (state.unanswered > 0) {
      --state.unanswered;
      --state.called;
      return;
    }
    if (is_stopping_ || (watches && check_on_jobs())) {
      --state.sleeping;
      return;
    }
  }
}

/// Calls off the bets that have stood for a whole interval. Returns whether there were any.
bool ThreadPool::check_on_jobs() {
  State& state = *state_;
  const auto is_overdue = [&](const Job* job) { return job->posted_at_check_ < state.checks; };
  bool found = false;
  if (!state.deferred.empty() && is_overdue(state.deferred.front())) {
    open_deferred_jobs();
    found = true;
  }
  for (std::size_t index = 0; index < std::min<std::size_t>(state.open.size(), threads_); ++index) {
    if (Job* const job = state.open[index]; is_overdue(job)) {
      job->wanted_threads_ = job->most_threads_;
      found = true;
    }
  }
  if (state.busy_workers > 0 && state.busy_hosts + state.spinning_hosts == 0 &&
      state.last_idle_at_check < state.checks) {
    state.host_is_away = true;
    found = true;
  }
  ++state.checks;
  return found && job_for_worker() != nullptr;
}

bool ThreadPool::spin(Hold& hold, unsigned& spinners, const core::Task* awaited) {
  // A host has just passed over the open jobs, so it must not count as their answer.
  const Summons summons = awaited != nullptr ? plan_summons() : Summons{};
  if (threads_ == 1 && state_->spinning_workers > 0) {
    news_.fetch_add(1, std::memory_order_relaxed);  // The worker is to leave the core to the host.
  }
  const std::uint32_t seen = news_.load(std::memory_order_relaxed);
  ++spinners;
  hold.unlock();
  summon(summons);
  const bool in_time = await_news(seen, awaited);
  hold.lock();
  --spinners;
  return in_time;
}

bool ThreadPool::await_news(std::uint32_t seen, const core::Task* awaited) const {
  constexpr int looks_between_clock_reads = 16;
  const auto has_news = [&] {
    return news_.load(std::memory_order_relaxed) != seen || (awaited && awaited->is_done());
  };
  core::Clock::time_point since{};  // The clock is not read until the first look has failed.
  core::Clock::time_point last_yield{};
  for (;;) {
    core::Poller* const poller = core::Poller::busy();
    if (poller != nullptr && poller->poll()) {
      return true;
    }
    for (int look = 0; look < (poller != nullptr ? 1 : looks_between_clock_reads); ++look) {
      if (has_news()) {
        return true;
      }
      core::relax();
    }
    const core::Clock::time_point now = core::Clock::now();
    if (since == core::Clock::time_point{}) {
      since = last_yield = now;
    }
    if (now - since >= tuning::spin_time) {
      return poller != nullptr && poller->is_tireless();
    }
    if (poller != nullptr && now - last_yield >= time_between_yields_) {
      std::this_thread::yield();
      last_yield = now;
    }
  }
}

void ThreadPool::take_part(Job& job, Role role, Hold& hold) {
  State& state = *state_;
  unsigned& busy = role == Role::worker ? state.busy_workers : state.busy_hosts;
  const unsigned cores = role == Role::routine ? 0 : 1;  // Its own job has counted that one.
  std::unique_ptr<Workspace> workspace = workspaces_.take();
  busy += cores;
  ++job.working_threads_;
  unlock_and_summon(hold);

  is_in_job = true;
  job.work(*workspace);
  is_in_job = role == Role::routine;

  hold.lock();
  workspaces_.give_back(std::move(workspace));
  busy -= cores;
  const bool gave_way = job.has_chunks();
  if (!gave_way && std::exchange(job.is_listed_, false)) {
    if (state.open.front() == &job) {
      state.open.pop_front();  // By far the commonest case, and cheaper than an erase.
    } else {
      state.open.erase(std::ranges::find(state.open, &job));
    }
  }
  if (--job.working_threads_ == 0 && !gave_way) {
    ++state.finishing;
    hold.unlock();
    std::unique_ptr<Job>(&job)->finish();
    hold.lock();
    --state.finishing;
  }
  if (state.open.empty() && state.busy_workers + state.busy_hosts + state.finishing == 0) {
    state.host_is_away = false;
    state.last_idle_at_check = state.checks;
  }
}

Job* ThreadPool::job_for_worker() {
  const State& state = *state_;
  if (state.busy_workers >= worker_limit() || free_cores() == 0) {
    return nullptr;
  }
  const auto found =
      std::ranges::find_if(state.open, [](const Job* job) { return job->vacancies() > 0; });
  return found == state.open.end() ? nullptr : *found;
}

/// A host takes only work that it would have to wait for anyway. It runs a brief job even when all
/// cores are busy, rather than wait behind a long kernel of another queue.
Job* ThreadPool::job_for_host(const core::Task& awaited) {
  State& state = *state_;
  const bool has_core = free_cores() > 0;
  const auto find_in = [&](std::deque<Job*>& jobs) {
    std::size_t depth = 0;
    for (auto entry = jobs.begin(); entry != jobs.end() && depth < search_depth; ++entry, ++depth) {
      const Job& job = **entry;
      if (job.vacancies() > 0 && (has_core || job.is_brief()) && may_lead_to(job, awaited)) {
        return entry;
      }
    }
    return jobs.end();
  };
  if (const auto found = find_in(state.open); found != state.open.end()) {
    return *found;
  }
  const auto found = find_in(state.deferred);
  if (found == state.deferred.end()) {
    return nullptr;
  }
  Job* const job = *found;
  open(job);
  state.deferred.erase(found);
  has_deferred_.store(!state.deferred.empty(), std::memory_order_relaxed);
  return job;
}

void ThreadPool::open(Job* job) {
  std::deque<Job*>& jobs = state_->open;
  if (jobs.empty() || jobs.back()->priority_ >= job->priority_) {
    jobs.push_back(job);
  } else {
    jobs.insert(std::ranges::upper_bound(jobs, job->priority_, std::greater(), &Job::priority_),
                job);
  }
}

void ThreadPool::open_deferred_jobs() {
  State& state = *state_;
  for (; !state.deferred.empty(); state.deferred.pop_front()) {
    open(state.deferred.front());
  }
  has_deferred_.store(false, std::memory_order_relaxed);
}

void ThreadPool::note_neediest() {
  const std::deque<Job*>& jobs = state_->open;
  const auto found = std::ranges::find_if(
      jobs, [](const Job* job) { return job->priority_ == 0 || job->vacancies() > 0; });
  const core::Priority priority = found == jobs.end() ? 0 : (*found)->priority_;
  if (priority != neediest_.load(std::memory_order_relaxed)) {
    neediest_.store(priority, std::memory_order_relaxed);
  }
}

void ThreadPool::forget_threads() {
  // The old state cannot be destroyed, since its threads can never be joined.
  inherited_.push_back(std::exchange(state_, std::make_unique<State>()).release());
  has_deferred_ = false;
  neediest_ = 0;
}

}  // namespace weft::cpu
