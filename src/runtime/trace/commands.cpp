#include "runtime/trace/commands.hpp"

#include "core/command_name.hpp"
#include "core/observer.hpp"
#include "core/task.hpp"
#include "runtime/trace/events.hpp"

namespace weft::trace {
namespace {

using Kind = CommandQueued::Kind;

struct Description {
  Kind kind;
  std::string_view name;
  std::uint64_t bytes = 0;
};

std::uint64_t bytes_in(const core::Extent& extent) { return extent[0] * extent[1] * extent[2]; }

Description describe(const core::Launch& launch) {
  return {Kind::kernel, core::source_name_of(launch.kernel->signature())};
}
Description describe(const core::Copy& copy) { return {Kind::copy, "copy", bytes_in(copy.extent)}; }
Description describe(const core::Fill& fill) { return {Kind::fill, "fill", bytes_in(fill.extent)}; }
Description describe(const core::Routine& routine) { return {Kind::library, routine.name}; }
Description describe(const core::Prefetch& prefetch) {
  return {Kind::hint, "prefetch", prefetch.memory.size()};
}
Description describe(const core::Migrate& migrate) {
  Description description{Kind::hint, migrate.to_host ? "bring to host" : "bring to device"};
  for (const core::Migrate::Part& part : migrate.parts) {
    description.bytes += part.range.size;
  }
  return description;
}
/// Only the API that enqueues it knows what it is.
Description describe(const core::Call& /*call*/) {
  return {Kind::host, current_call() != nullptr ? current_call() : "call"};
}
/// A graph has no sequences while its nodes are being timed, and a sweep is part of a routine.
template <class Other>
Description describe(const Other& /*command*/) {
  return {Kind::hint, "other"};
}

bool is_work_of_a_queue(const core::Task& task) {
  return task.queue_id() != 0 && !core::is_only_order(task.command());
}

/// A copy with no queue may be a migration.
bool may_be_traced(const core::Task& task) {
  return is_work_of_a_queue(task) || std::holds_alternative<core::Copy>(task.command());
}

std::uint64_t id_of(const core::Task& task) { return reinterpret_cast<std::uintptr_t>(&task); }

void announce(const core::Task& task, const Description& description) {
  CommandQueued queued{.id = id_of(task),
                       .queue = task.queue_id(),
                       .bytes = description.bytes,
                       .kind = description.kind};
  if (const auto* launch = std::get_if<core::Launch>(&task.command())) {
    queued.groups = launch->grid.group_count;
    queued.group_shape = launch->grid.group_shape;
  }
  store_text(task.device().name(), queued.device);
  emit({time_of(task.time_of(core::Status::queued)), queued, description.name});
}

/// It takes the task's own times, which on a GPU are the device's.
class CommandTracer final : public core::Observer {
  [[nodiscard]] bool wants_times() const override { return true; }

  void on_made(const core::Task& task) override {
    if (is_work_of_a_queue(task)) {
      announce(task, std::visit([](const auto& each) { return describe(each); }, task.command()));
    }
  }

  void on_migration(const core::Task& transfer, core::Place to) override {
    announce(transfer,
             {Kind::migration, to == core::host ? "migration to host" : "migration to device",
              bytes_in(std::get<core::Copy>(transfer.command()).extent)});
  }

  void on_begun(const core::Task& task) override {
    if (may_be_traced(task)) {
      emit({time_of(task.time_of(core::Status::running)), CommandBegan{id_of(task)}});
    }
  }

  void on_ended(const core::Task& task, core::Outcome outcome) override {
    if (may_be_traced(task)) {
      const Ending ending = outcome == core::Outcome::succeeded ? Ending::succeeded
                            : outcome == core::Outcome::failed  ? Ending::failed
                                                                : Ending::skipped;
      emit({time_of(task.time_of(core::Status::done)), CommandEnded{id_of(task), ending}});
    }
  }
};

}  // namespace

void trace_commands() { core::Observer::enlist(*new CommandTracer); }

}  // namespace weft::trace
