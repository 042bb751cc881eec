#pragma once

#include <memory>

#include "core/task.hpp"
#include "devices/cpu/job.hpp"

/// Copies and fills. Large ones are shared between threads, as one core cannot use all of the
/// memory's bandwidth, nor take page faults fast enough.
namespace weft::cpu {

Load load_of(const core::Copy& copy);
Load load_of(const core::Fill& fill);

std::unique_ptr<Job> make_job(std::shared_ptr<core::Task> task, const core::Copy& copy,
                              unsigned threads);
std::unique_ptr<Job> make_job(std::shared_ptr<core::Task> task, const core::Fill& fill,
                              unsigned threads);

}  // namespace weft::cpu
