#pragma once

#include <memory>

#include "core/task.hpp"
#include "devices/cpu/float_mode.hpp"
#include "devices/cpu/job.hpp"

namespace weft::cpu {

inline Load load_of(const core::Sweep& sweep) { return {.units = sweep.units, .time = sweep.time}; }
inline Load load_of(const core::Routine& routine) { return {.time = routine.time}; }

inline void run_chunk(const core::Sweep& sweep, Chunk chunk) {
  sweep.run(chunk.first, chunk.count);
}
inline void run_chunk(const core::Routine& routine, Chunk /*chunk*/) { routine.run(nullptr); }

/// A sweep or a routine.
template <class Work>
class LibraryJob final : public Job {
 public:
  LibraryJob(std::shared_ptr<core::Task> task, const Work& work, unsigned threads)
      : Job(std::move(task), load_of(work), threads), work_(work) {}

 private:
  void run_chunks(Workspace& /*workspace*/) override {
    const KernelFloatMode mode;
    while (const std::optional<Chunk> chunk = claim()) {
      run_chunk(work_, *chunk);
    }
  }

  const Work& work_;
};

template <class Work>
  requires requires(const Work& work) { run_chunk(work, Chunk{}); }
std::unique_ptr<Job> make_job(std::shared_ptr<core::Task> task, const Work& work,
                              unsigned threads) {
  return std::make_unique<LibraryJob<Work>>(std::move(task), work, threads);
}

}  // namespace weft::cpu
