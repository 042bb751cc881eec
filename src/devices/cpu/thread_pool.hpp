#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "core/device.hpp"
#include "core/fork.hpp"
#include "core/sync.hpp"
#include "devices/cpu/host_resources.hpp"
#include "devices/cpu/job.hpp"
#include "devices/cpu/workspace.hpp"

namespace weft::cpu {

/// Runs jobs, by priority and then oldest first, on up to `threads` threads: its own workers, and
/// host threads that wait. Between chunks, a thread leaves its job for one of a higher priority.
///
/// Most programs wait for what they have just enqueued, and the pool bets on that. It leaves one
/// core for the host thread, and leaves a brief job to it altogether, so such a job wakes nobody.
/// In case the bet is lost, one sleeping worker keeps watch, and steps in within two milliseconds.
/// Workers start when first needed, and an idle pool uses no CPU.
///
/// Threads that spin also serve the core::Poller, and one spins for its sake where none would. So
/// the thread that waits for a kernel, a message and another kernel can do all three itself.
class ThreadPool {
 public:
  /// `is_crowded` if other ranks need the same cores.
  ThreadPool(unsigned threads, CpuSet cpus, bool is_crowded = false);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  /// All jobs must have ended.
  ~ThreadPool();

  [[nodiscard]] unsigned threads() const { return threads_; }

  /// These three are as core::Device describes them.
  void post(std::unique_ptr<Job> job, core::Urgency urgency);
  void flush();
  void help(const core::Task& awaited);

 private:
  using Hold = std::unique_lock<core::SpinLock>;
  enum class Role : std::uint8_t { worker, host, routine };

  /// Threads to bring in once the lock is released.
  struct Summons {
    unsigned to_wake = 0;
    unsigned to_start = 0;
  };

  /// All that a forked child must forget.
  struct State {
    std::deque<Job*> open;      ///< A job belongs to the pool until its last thread leaves it.
    std::deque<Job*> deferred;  ///< Brief jobs that no worker is to take yet.
    std::vector<std::thread> workers;

    unsigned started = 0;
    unsigned sleeping = 0;    ///< Workers that nobody has called.
    unsigned called = 0;      ///< Workers that are waking or starting.
    unsigned unanswered = 0;  ///< Those of them that are waking.
    unsigned spinning_workers = 0;
    unsigned spinning_hosts = 0;
    unsigned busy_workers = 0;
    unsigned busy_hosts = 0;
    unsigned finishing = 0;  ///< Threads that are ending a task, and will then look for a job.

    bool host_is_away = false;  ///< The core left for the host is going unused.
    bool has_watcher = false;
    std::uint64_t checks = 0;
    std::uint64_t last_post_at_check = 0;
    std::uint64_t last_idle_at_check = 0;
  };

  void serve();
  void sleep(Hold& hold);
  bool check_on_jobs();
  /// Returns false if the time ran out with no news, and with `awaited`, if any, not done.
  bool spin(Hold& hold, unsigned& spinners, const core::Task* awaited);
  bool await_news(std::uint32_t seen, const core::Task* awaited) const;
  void help_routine(const core::Task& sweep, Hold& hold);
  void take_part(Job& job, Role role, Hold& hold);

  Job* job_for_worker();
  Job* job_for_host(const core::Task& awaited);
  void open(Job* job);
  void open_deferred_jobs();
  void note_neediest();
  [[nodiscard]] unsigned worker_limit() const;
  [[nodiscard]] unsigned free_cores() const;
  [[nodiscard]] bool needs_watcher() const;

  /// Releases the lock, having called in the threads that the open jobs need.
  void unlock_and_summon(Hold& hold);
  Summons plan_summons();
  void summon(const Summons& summons);
  void start_worker();
  void forget_threads();

  unsigned threads_;
  CpuSet cpus_;
  core::Clock::duration time_between_yields_;
  core::SpinLock lock_;
  std::unique_ptr<State> state_ = std::make_unique<State>();
  std::vector<const State*> inherited_;
  Workspaces workspaces_;
  bool is_stopping_ = false;
  std::atomic<bool> has_deferred_ = false;
  std::atomic<unsigned> flushes_since_post_ = 0;
  core::Signal alarm_;
  alignas(128) std::atomic<std::uint32_t> news_ = 0;       ///< What spinning threads read.
  alignas(128) std::atomic<core::Priority> neediest_ = 0;  ///< What working threads read.
  alignas(128) core::ForkGuard fork_guard_{lock_, [this] { forget_threads(); }};
};

}  // namespace weft::cpu
