#include "api/cuda/stream.hpp"

#include <utility>

#include "api/cuda/handle.hpp"
#include "api/cuda/polling.hpp"
#include "core/plan.hpp"

namespace weft::cuda {
namespace {

/// A host that gets this far ahead of a stream, twice over, waits for it. A GPU's queue fills far
/// sooner, so no program can depend on more.
constexpr std::uint64_t backlog_limit = std::uint64_t{128} << 20;

/// A rank that runs ahead of its peers would only pile up memory, so a library's call counts for
/// more than it holds. That still lets a host get 16,384 calls or 1,024 graphs ahead.
constexpr std::uint64_t library_call_weight = backlog_limit / 16'384;
constexpr std::uint64_t library_graph_weight = backlog_limit / 1'024;

thread_local cudaStream_t default_handle = cudaStreamLegacy;

/// About what a pending command holds.
std::uint64_t footprint(const core::Command& command) {
  constexpr std::uint64_t task_bytes = 512;
  if (const auto* launch = std::get_if<core::Launch>(&command)) {
    return task_bytes + launch->arguments.size();
  }
  if (const auto* replay = std::get_if<core::Replay>(&command)) {
    return std::max(task_bytes * (replay->plan->stage_count() + 2),
                    replay->plan->makes_calls() ? library_graph_weight : 0);
  }
  if (const auto* call = std::get_if<core::Call>(&command); call != nullptr && call->is_brief) {
    return library_call_weight;
  }
  const auto* const copy = std::get_if<core::Copy>(&command);
  return task_bytes + (copy != nullptr && copy->snapshot ? copy->from.span(copy->extent) : 0);
}

bool are_done(const Tasks& tasks) { return std::ranges::all_of(tasks, &core::Task::is_done); }

}  // namespace

std::shared_ptr<runtime::SharedQueue> Stream::make_queue() const {
  Context& context = context_;
  const core::Queue::Options options{
      .on_failure = [&context](const auto& reason) { context.record_fault(reason); },
      .on_spread =
          [&context, own = options_](core::Queue& queue, core::SpreadingFailure& failure) {
            context.record_stop(queue, own, failure);
          },
      .halted = &context.halted(),
      .noun = options_.is_legacy ? "default stream" : "stream"};
  return std::make_shared<StreamQueue>(context.device(), options, options_.is_legacy,
                                       is_blocking() ? context.legacy_stream().order() : nullptr);
}

const std::shared_ptr<ImplicitOrder>& Stream::order() const {
  return static_cast<const StreamQueue&>(*shared_).order();
}

std::shared_ptr<core::Task> Stream::submit(core::Command&& command, core::Queue::Events after,
                                           core::Ordering ordering) {
  const std::uint64_t bytes = footprint(command);
  capture_.refuse_to("make this call on");
  std::shared_ptr<core::Task> task = shared_->enqueue(std::move(command), after, ordering);
  limit_backlog(task, bytes);
  return task;
}

void Stream::run(core::Command&& command, core::Wait kind) {
  follow_implicit_work();
  try {
    if (!queue_->run(std::move(command), {}, kind)->is_past()) {
      shared_->after_command();
    }
  } catch (...) {
    report_failure();  // The failure of a kernel is reported in one way, whoever sees it first.
    throw;
  }
  context_.check();
}

core::Queue& Stream::queue_in_order() {
  follow_implicit_work();
  shared_->after_command();
  return *queue_;
}

void Stream::follow_implicit_work() {
  capture_.refuse_to("make this call on");
  shared_->before_command();
}

void Stream::limit_backlog(const std::shared_ptr<core::Task>& task, std::uint64_t bytes) {
  // Threads that race here lose a little of the count, which costs less than counting exactly.
  const std::uint64_t backlog = backlog_bytes_.load(std::memory_order_relaxed) + bytes;
  backlog_bytes_.store(backlog < backlog_limit ? backlog : 0, std::memory_order_relaxed);
  if (backlog >= backlog_limit) {
    std::unique_lock hold(lock_);
    const std::shared_ptr<core::Task> previous = std::exchange(checkpoint_, task);
    hold.unlock();
    if (previous) {
      previous->wait(core::Wait::hidden);
    }
  }
}

Tasks Stream::outstanding_work() const {
  Tasks tasks = options_.is_legacy ? order()->unfollowed_work() : Tasks{};
  if (std::shared_ptr<core::Task> own = last()) {
    tasks.push_back(std::move(own));
  }
  return tasks;
}

bool Stream::is_clear() const {
  const auto legacy = is_blocking() ? context_.legacy_stream().last() : nullptr;
  return are_done(outstanding_work()) && (!legacy || legacy->is_done());
}

bool Stream::query() {
  capture_.refuse_to("query");
  refuse_if_unsafe_to("query a stream");
  const Tasks tasks = outstanding_work();
  if (!are_done(tasks)) {
    queue_->flush();
  }
  if (are_done(tasks)) {
    for (const std::shared_ptr<core::Task>& task : tasks) {
      task->note_seen();
    }
    report_failure();
    return true;
  }
  give_way_to(context_.device());
  context_.check();
  return false;
}

void Stream::synchronize() {
  capture_.refuse_to("wait for");
  runtime::wait_for(outstanding_work());
  report_failure();
}

void Stream::report_failure() {
  context_.check();
  if (options_.is_legacy) {
    context_.report_stops(Context::Awaited::legacy_and_blocking_streams);
  } else if (queue_->is_stopped() || options_.viewed) {  // The context may not hear of a view's.
    queue_->report_failure();
  }
}

Stream& stream_of(cudaStream_t handle) {
  handle = spell_out(handle);
  if (handle == cudaStreamLegacy) {
    return current_context().legacy_stream();
  }
  if (handle == cudaStreamPerThread) {
    return current_context().thread_stream();
  }
  auto& stream = unwrap<Stream>(handle);
  stream.context().check();
  return stream;
}

cudaStream_t spell_out(cudaStream_t handle) { return handle != nullptr ? handle : default_handle; }

PerThreadDefault::PerThreadDefault()
    : previous_(std::exchange(default_handle, cudaStreamPerThread)) {}

PerThreadDefault::~PerThreadDefault() { default_handle = previous_; }

}  // namespace weft::cuda
