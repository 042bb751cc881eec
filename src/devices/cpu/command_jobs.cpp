#include "devices/cpu/command_jobs.hpp"

#include <atomic>
#include <ctime>
#include <span>
#include <utility>

#include "devices/cpu/launch_job.hpp"
#include "devices/cpu/library_jobs.hpp"
#include "devices/cpu/transfer_jobs.hpp"

namespace weft::cpu {
namespace {

/// Calls `act` with the launch, copy, sweep, routine or fill in `command`.
template <class Act>
auto with_work(const core::Command& command, Act act) {
  if (const auto* launch = std::get_if<core::Launch>(&command)) {
    return act(*launch);
  }
  if (const auto* copy = std::get_if<core::Copy>(&command)) {
    return act(*copy);
  }
  if (const auto* sweep = std::get_if<core::Sweep>(&command)) {
    return act(*sweep);
  }
  if (const auto* routine = std::get_if<core::Routine>(&command)) {
    return act(*routine);
  }
  return act(std::get<core::Fill>(command));
}

std::unique_ptr<Job> job_for(std::shared_ptr<core::Task> task, const core::Command& command,
                             unsigned threads) {
  return with_work(command,
                   [&](const auto& work) { return make_job(std::move(task), work, threads); });
}

std::chrono::nanoseconds coarse_time() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

/// How far a sequence has come.
struct Progress {
  std::shared_ptr<core::Task> task;
  ThreadPool& pool;
  std::shared_ptr<const core::Steps> steps;
  std::span<const core::Steps::Step> left = steps->list;

  [[nodiscard]] bool next_is_brief() const {
    return !left.empty() &&
           !std::atomic_ref(left.front().has_overrun).load(std::memory_order_relaxed) &&
           load_of_work(*left.front().command).is_brief();
  }

  const core::Steps::Step& take() { return std::exchange(left, left.subspan(1)).front(); }
};

class BriefStepsJob final : public Job {
 public:
  explicit BriefStepsJob(Progress& progress)
      : Job(progress.task, {.time = tuning::Nanoseconds(0)}, 1), progress_(progress) {}

 private:
  void run_chunks(Workspace& workspace) override {
    if (!claim()) {
      return;
    }
    // This job outlives the steps' jobs, so they can do without counting references.
    const std::shared_ptr<core::Task> borrowed(std::shared_ptr<void>(), &task());
    std::chrono::nanoseconds time = coarse_time();
    do {
      const core::Steps::Step& step = progress_.take();
      job_for(borrowed, *step.command, 1)->run_alone(workspace);
      const std::chrono::nanoseconds start = std::exchange(time, coarse_time());
      if (time - start >= tuning::longest_brief_step) {
        std::atomic_ref(step.has_overrun).store(true, std::memory_order_relaxed);
      }
    } while (progress_.next_is_brief() && !is_outranked());
  }

  Progress& progress_;
};

void post_next(const std::shared_ptr<Progress>& progress, core::Urgency urgency) {
  std::unique_ptr<Job> job =
      progress->next_is_brief()
          ? std::make_unique<BriefStepsJob>(*progress)
          : job_for(progress->task, *progress->take().command, progress->pool.threads());
  job->on_success([progress] {
    if (progress->left.empty()) {
      progress->task->complete();
    } else {
      post_next(progress, core::Urgency::now);
    }
  });
  progress->pool.post(std::move(job), urgency);
}

std::shared_ptr<const core::Steps> pieces_of(core::Launch launch) {
  auto steps = std::make_shared<core::Steps>();
  const std::vector<core::Grid> edges = std::exchange(launch.edges, {});
  steps->list.push_back({std::make_shared<core::Command>(launch)});
  for (const core::Grid& edge : edges) {
    launch.grid = edge;
    steps->list.push_back({std::make_shared<core::Command>(launch)});
  }
  return steps;
}

}  // namespace

Load load_of_work(const core::Command& command) {
  return with_work(command, [](const auto& work) { return load_of(work); });
}

void post_jobs(std::shared_ptr<core::Task> task, ThreadPool& pool, core::Urgency urgency) {
  const core::Command& command = task->command();
  if (const auto* sequence = std::get_if<core::Sequence>(&command)) {
    post_next(std::make_shared<Progress>(std::move(task), pool, sequence->steps), urgency);
  } else if (const auto* launch = std::get_if<core::Launch>(&command);
             launch != nullptr && !launch->edges.empty()) {
    post_next(std::make_shared<Progress>(std::move(task), pool, pieces_of(*launch)), urgency);
  } else {
    pool.post(job_for(std::move(task), command, pool.threads()), urgency);
  }
}

}  // namespace weft::cpu
