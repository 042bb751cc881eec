#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>

#include "core/task.hpp"
#include "devices/cpu/tuning.hpp"
#include "devices/cpu/workspace.hpp"

namespace weft::cpu {

/// Consecutive units of a job: groups of a launch, or blocks of a copy.
struct Chunk {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

enum class Chunking : std::uint8_t {
  balanced,
  longest,  ///< The units take equal times, and the longer a chunk the faster they run.
  single,   ///< A unit may wait for another, which must not be stuck in the same chunk.
};

/// How much there is to do.
struct Load {
  std::uint64_t units = 1;
  /// For one thread, and only a guess. Empty if there is nothing to go by.
  std::optional<tuning::Nanoseconds> time;
  /// Chunks run faster if they end at a multiple of this.
  std::uint64_t row_units = 1;
  Chunking chunking = Chunking::balanced;

  [[nodiscard]] bool is_brief() const { return time && *time < 2 * tuning::work_per_thread; }
};

/// A task's work, which any number of threads share by claiming chunks in order.
class Job {
 public:
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  virtual ~Job() = default;

  [[nodiscard]] core::Task& task() const { return *task_; }

  [[nodiscard]] bool is_brief() const { return is_brief_; }

  /// Runs chunks until none is left, or until work of a higher priority needs the thread.
  void work(Workspace& workspace) noexcept;
  /// Ends the task. For the last thread to leave `work`, once no chunk is left.
  void finish();
  /// Makes `finish` call `next` where it would complete the task.
  void on_success(std::function<void()> next) { next_job_ = std::move(next); }

  /// Does the whole job here and now, outside the pool. Throws its failure, and leaves the task be.
  void run_alone(Workspace& workspace);

 protected:
  /// `threads` is the size of the pool.
  Job(std::shared_ptr<core::Task> task, const Load& load, unsigned threads);

  std::optional<Chunk> claim();
  /// Whether work of a higher priority needs the thread.
  [[nodiscard]] bool is_outranked() const {
    return neediest_ != nullptr && neediest_->load(std::memory_order_relaxed) > priority_;
  }

 private:
  friend class ThreadPool;

  virtual void run_chunks(Workspace& workspace) = 0;
  virtual void wrap_up() {}

  [[nodiscard]] bool has_chunks() const { return next_.load(std::memory_order_relaxed) < units_; }

  /// Threads that could still join in. Even a job of no units needs one, to end it.
  [[nodiscard]] unsigned vacancies_up_to(unsigned threads) const {
    const bool has_work = working_threads_ == 0 || has_chunks();
    return has_work && working_threads_ < threads ? threads - working_threads_ : 0;
  }
  [[nodiscard]] unsigned vacancies() const { return vacancies_up_to(wanted_threads_); }

  std::shared_ptr<core::Task> task_;
  std::uint64_t units_;
  std::uint64_t row_units_;
  std::uint64_t smallest_chunk_;
  std::uint64_t largest_chunk_;
  unsigned threads_;
  bool is_brief_;
  core::Priority priority_;
  /// The pool's: the highest priority of a job that wants more threads.
  const std::atomic<core::Priority>* neediest_ = nullptr;
  std::atomic<std::uint64_t> next_ = 0;
  std::atomic<bool> has_failed_ = false;
  std::exception_ptr failure_;
  std::function<void()> next_job_;

  // The pool's lock guards the rest.
  bool is_listed_ = true;
  unsigned most_threads_;    ///< That can have a chunk.
  unsigned wanted_threads_;  ///< That are worth waking.
  unsigned working_threads_ = 0;
  std::uint64_t posted_at_check_ = 0;
};

}  // namespace weft::cpu
