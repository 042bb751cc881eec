#pragma once

#include <memory>

#include "core/task.hpp"
#include "devices/cpu/thread_pool.hpp"

/// From a task's command to the pool's jobs.
///
/// A sequence is a job for each long step, and one for each run of brief steps, which a single
/// thread works through with no lock and no wake-up between them. Any other command is one job.
namespace weft::cpu {

/// For anything but a sequence.
Load load_of_work(const core::Command& command);

void post_jobs(std::shared_ptr<core::Task> task, ThreadPool& pool, core::Urgency urgency);

}  // namespace weft::cpu
