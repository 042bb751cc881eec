#include "devices/cpu/job.hpp"

#include <algorithm>

#include "core/device_key.hpp"
#include "core/queue.hpp"

namespace weft::cpu {
namespace {

/// `value` rounded down, within 1 and `most`.
std::uint64_t whole_up_to(double value, std::uint64_t most) {
  return value < static_cast<double>(most) ? static_cast<std::uint64_t>(std::max(value, 1.0))
                                           : most;
}

}  // namespace

Job::Job(std::shared_ptr<core::Task> task, const Load& load, unsigned threads)
    : task_(std::move(task)),
      units_(load.units),
      row_units_(load.row_units),
      threads_(threads),
      is_brief_(load.is_brief()),
      priority_(task_->priority()),
      most_threads_(std::clamp<std::uint64_t>(units_, 1, threads)) {
  // Whatever the guess says, there is a chunk for each thread, in case it is wrong.
  const std::uint64_t share = units_ > threads ? units_ / threads : 1;
  if (threads == 1 || load.chunking == Chunking::longest) {
    smallest_chunk_ = share;
  } else if (load.time) {
    smallest_chunk_ =
        whole_up_to(static_cast<double>(units_) * (tuning::work_per_chunk / *load.time), share);
  } else {
    smallest_chunk_ = 1;
  }
  largest_chunk_ = std::max(share / tuning::chunks_per_thread, smallest_chunk_);
  if (!is_brief_ && core::Queue::can_overtake(priority_)) {
    const double units = load.time
                             ? static_cast<double>(units_) * (tuning::time_to_give_way / *load.time)
                             : static_cast<double>(share) / tuning::chunks_to_give_way;
    largest_chunk_ = whole_up_to(units, largest_chunk_);
    smallest_chunk_ = std::min(smallest_chunk_, largest_chunk_);
  }
  if (load.chunking == Chunking::single) {
    smallest_chunk_ = largest_chunk_ = 1;
  }
  wanted_threads_ =
      load.time ? whole_up_to(*load.time / tuning::work_per_thread, most_threads_) : most_threads_;
}

std::optional<Chunk> Job::claim() {
  std::uint64_t first = next_.load(std::memory_order_relaxed);
  std::uint64_t count = 0;
  do {
    if (first >= units_ || is_outranked()) {
      return std::nullopt;
    }
    const std::uint64_t left = units_ - first;
    count = smallest_chunk_;
    if (count < largest_chunk_) {
      // Chunks shrink towards the end, so that the threads finish together.
      count = std::clamp(left / (2 * threads_), smallest_chunk_, largest_chunk_);
    }
    if (row_units_ > 1 && count >= 2 * row_units_) {
      count -= (first + count) % row_units_;
    }
    count = std::min(count, left);
  } while (!next_.compare_exchange_weak(first, first + count, std::memory_order_relaxed));
  if (first == 0) {
    task_->begin();
  }
  return Chunk{first, count};
}

void Job::work(Workspace& workspace) noexcept {
  const core::DeviceKey key;
  try {
    if (units_ == 0) {
      task_->begin();
    } else {
      run_chunks(workspace);
    }
  } catch (...) {
    next_ = units_;
    if (!has_failed_.exchange(true)) {
      failure_ = std::current_exception();
    }
  }
}

void Job::finish() {
  wrap_up();
  if (failure_) {
    task_->fail(failure_);
  } else if (next_job_) {
    next_job_();
  } else {
    task_->complete();
  }
}

void Job::run_alone(Workspace& workspace) {
  work(workspace);
  wrap_up();
  if (failure_) {
    std::rethrow_exception(failure_);
  }
}

}  // namespace weft::cpu
