#include "devices/cpu/command_jobs.hpp"

#include <span>

#include "devices/cpu/launch_job.hpp"
#include "devices/cpu/transfer_jobs.hpp"

namespace weft::cpu {
namespace {

/// Calls `act` with the launch, copy or fill in `command`.
template <class Act>
auto with_work(const core::Command& command, Act act) {
  if (const auto* launch = std::get_if<core::Launch>(&command)) {
    return act(*launch);
  }
  if (const auto* copy = std::get_if<core::Copy>(&command)) {
    return act(*copy);
  }
  return act(std::get<core::Fill>(command));
}

std::unique_ptr<Job> job_for(std::shared_ptr<core::Task> task, const core::Command& command,
                             unsigned threads) {
  return with_work(command,
                   [&](const auto& work) { return make_job(std::move(task), work, threads); });
}

/// How far a sequence has come.
struct Progress {
  std::shared_ptr<core::Task> task;
  ThreadPool& pool;
  std::span<const std::shared_ptr<const core::Command>> left;

  [[nodiscard]] bool next_is_brief() const {
    return !left.empty() && load_of_work(*left.front()).is_brief();
  }

  const core::Command& take() { return *std::exchange(left, left.subspan(1)).front(); }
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
    do {
      job_for(borrowed, progress_.take(), 1)->run_alone(workspace);
    } while (progress_.next_is_brief() && !is_outranked());
  }

  Progress& progress_;
};

void post_next(const std::shared_ptr<Progress>& progress, core::Urgency urgency) {
  std::unique_ptr<Job> job = progress->next_is_brief() ? std::make_unique<BriefStepsJob>(*progress)
                                                       : job_for(progress->task, progress->take(),
                                                                 progress->pool.threads());
  job->on_success([progress] {
    if (progress->left.empty()) {
      progress->task->complete();
    } else {
      post_next(progress, core::Urgency::now);
    }
  });
  progress->pool.post(std::move(job), urgency);
}

}  // namespace

Load load_of_work(const core::Command& command) {
  return with_work(command, [](const auto& work) { return load_of(work); });
}

void post_jobs(std::shared_ptr<core::Task> task, ThreadPool& pool, core::Urgency urgency) {
  const core::Command& command = task->command();
  if (const auto* sequence = std::get_if<core::Sequence>(&command)) {
    post_next(std::make_shared<Progress>(std::move(task), pool, sequence->steps->commands),
              urgency);
  } else {
    pool.post(job_for(std::move(task), command, pool.threads()), urgency);
  }
}

}  // namespace weft::cpu
