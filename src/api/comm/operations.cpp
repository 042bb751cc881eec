#include "api/comm/batch.hpp"
#include "api/comm/handles.hpp"
#include "api/comm/short_cuts.hpp"
#include "api/comm/translation.hpp"

namespace weft::comm::abi {

struct Event {
  OperationPtr operation;
  /// What a cancellation needs. There is no channel for a whole group.
  Action action{};
  Matcher::Key key;
  std::shared_ptr<Channel> channel;
  std::shared_ptr<const Batch::Fate> fate;  ///< Null for a lone operation of host code.
  bool is_whole_command = true;

  /// The command of a queue that the operation is part of, if any.
  [[nodiscard]] core::Task* task() const {
    Progress::require_own_process();
    using Stage = Batch::Fate::Stage;
    if (fate && fate->stage != Stage::submitted) {
      refuse(Fault::invalid_state, "{}",
             fate->stage == Stage::captured
                 ? "the operation was captured, so it runs when its graph does. Wait for the stream"
                 : "the operation has not been submitted: its `together` has not returned");
    }
    return fate ? fate->command.task.get() : nullptr;
  }
};

struct Group : Batch {
  using Batch::Batch;
};

namespace {

Event* start_in_host_code(const Operation& operation) {
  if (try_at_once(operation)) {
    return nullptr;
  }
  std::vector<core::Call::Use> no_uses;
  comm::Request request = translate(operation, Site{}, no_uses);
  auto end = std::make_shared<comm::Operation>();
  Run(request, end).start();
  const bool has_nothing_to_tell =
      end->is_done() && !end->spreading_failure() && end->result().source == any_source;
  return has_nothing_to_tell ? nullptr
                             : new Event{std::move(end),
                                         request.action,
                                         {request.peer, request.label},
                                         std::move(request.channel)};
}

std::unique_ptr<Event> add_to(Batch& batch, const Translation& translation) {
  auto [request, end] = batch.add(translation);
  return std::make_unique<Event>(std::move(end), request.action,
                                 Matcher::Key{request.peer, request.label}, request.channel,
                                 batch.fate());
}

/// An operation that was skipped is told why by its command.
[[noreturn]] void explain_skipping(const Error& skipped, const core::Task& task) {
  if (!task.spreading_failure()) {
    throw skipped;
  }
  const Error cause = as_error(task.spreading_failure());
  throw Error(skipped.fault(), fmt::format("{}: {}", skipped.what(), cause.what()), cause.rank());
}

}  // namespace

Result weft_comm_submit(const Operation* operation, const Where* where, Event** event) {
  return boundary([&] {
    const auto translation = [operation](const Site& site, std::vector<core::Call::Use>& uses) {
      return translate(*operation, site, uses);
    };
    *event = where->kind == Where::Kind::host ? start_in_host_code(*operation)
                                              : submit_to(*where, translation);
  });
}

Result weft_comm_open_group(const Where* where, Group** made) {
  return boundary([&] { *made = new Group(*where); });
}

Result weft_comm_submit_group(Group* group, Event** event) {
  return boundary([&] { *event = new Event{.operation = group->submit(), .fate = group->fate()}; });
}

void weft_comm_close_group(Group* group) { delete group; }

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

namespace weft::comm {

abi::Event* submit_to(const abi::Where& where, const Translation& translation) {
  if (where.kind == abi::Where::Kind::group) {
    std::unique_ptr<abi::Event> made =
        abi::add_to(*static_cast<abi::Group*>(where.handle), translation);
    made->is_whole_command = false;
    return made.release();
  }
  Batch batch(where);
  std::unique_ptr<abi::Event> made = abi::add_to(batch, translation);
  batch.submit();
  return made.release();
}

}  // namespace weft::comm
