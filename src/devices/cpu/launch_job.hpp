#pragma once

#include <memory>

#include "core/task.hpp"
#include "devices/cpu/job.hpp"

namespace weft::cpu {

/// The launch's kernel must be a CpuKernel.
Load load_of(const core::Launch& launch);
std::unique_ptr<Job> make_job(std::shared_ptr<core::Task> task, const core::Launch& launch,
                              unsigned threads);

}  // namespace weft::cpu
