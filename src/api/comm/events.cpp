#include "api/comm/events.hpp"

#include "api/comm/boundary.hpp"

namespace weft::comm::abi {
namespace {

/// An operation that was skipped is told why by its command.
[[noreturn]] void explain_skipping(const Error& skipped, const core::Task& task) {
  if (!task.spreading_failure()) {
    throw skipped;
  }
  const Error cause = as_error(task.spreading_failure());
  throw Error(skipped.fault(), fmt::format("{}: {}", skipped.what(), cause.what()), cause.rank());
}

}  // namespace

Result weft_comm_wait(Event* event, Status* status) {
  return boundary([&] {
    core::Task* const task = event->task();
    comm::Operation& operation = *event->operation;
    if (task == nullptr) {
      *status = operation.result();
      return;
    }
    if (!operation.is_done()) {
      Progress::require_may_wait();
    }
    // Waiting for the command lends this thread to the kernels before it. But a command outlasts an
    // operation that was cancelled before its turn, or that has others beside it.
    if (event->is_whole_command && !operation.is_done()) {
      task->wait();
    }
    task->flush();
    try {
      *status = operation.result();
      task->note_seen();  // The command may outlast it.
    } catch (const Error& error) {
      if (error.fault() != Fault::dependency_failed || Progress::is_polling()) {
        throw;
      }
      task->wait();
      explain_skipping(error, *task);
    }
  });
}

Result weft_comm_is_done(Event* event, bool* is_done) {
  return boundary([&] {
    core::Task* const task = event->task();
    if (task != nullptr) {
      task->flush();
    }
    if (!event->operation->is_done()) {
      Progress::poll();
    }
    *is_done = event->operation->is_done();
    if (*is_done && task != nullptr) {
      task->note_seen();
    }
  });
}

Result weft_comm_cancel(Event* event, bool* was_in_time) {
  return boundary([&] {
    [[maybe_unused]] const core::Task* const checked = event->task();
    *was_in_time =
        event->channel && cancel(event->action, event->key, *event->channel, event->operation);
  });
}

Result weft_comm_hold_back(Event* event, const Where* where) {
  return boundary([&] {
    if (core::Task* const task = event->task()) {
      task->flush();
    }
    wait_on_queue(*where, event->operation);
  });
}

Result weft_comm_opencl_event(Event* event, void** made) {
  return boundary([&] {
    if (event == nullptr || event->task() == nullptr || !event->fate->site.has_buffers) {
      refuse(Fault::invalid_state, "only an operation on a cl_command_queue has a cl_event");
    }
    const Site& site = event->fate->site;
    *made = site.language->make_event(site.queue, event->fate->command);
  });
}

Result weft_comm_sycl_event(Event* event, void** made) {
  return boundary([&] {
    const Batch::Fate* const fate = event != nullptr ? event->fate.get() : nullptr;
    if (fate == nullptr || !fate->command.event) {
      refuse(Fault::invalid_state,
             "only an operation that has been submitted to a sycl::queue has a sycl::event");
    }
    *made = fate->site.language->make_event(fate->site.queue, fate->command);
  });
}

void weft_comm_release_event(Event* event) { delete event; }

void weft_comm_set_waiting(Waiting waiting) { Progress::set_waiting(waiting); }

}  // namespace weft::comm::abi
