#pragma once

#include <memory>

#include "core/task.hpp"
#include "devices/cpu/job.hpp"

namespace weft::cpu {

inline Load load_of(const core::Sweep& sweep) { return {.units = sweep.units, .time = sweep.time}; }

class SweepJob final : public Job {
 public:
  SweepJob(std::shared_ptr<core::Task> task, const core::Sweep& sweep, unsigned threads)
      : Job(std::move(task), load_of(sweep), threads), sweep_(sweep) {}

 private:
  void run_chunks(Workspace& /*workspace*/) override {
    while (const std::optional<Chunk> chunk = claim()) {
      sweep_.run(chunk->first, chunk->count);
    }
  }

  const core::Sweep& sweep_;
};

inline std::unique_ptr<Job> make_job(std::shared_ptr<core::Task> task, const core::Sweep& sweep,
                                     unsigned threads) {
  return std::make_unique<SweepJob>(std::move(task), sweep, threads);
}

}  // namespace weft::cpu
