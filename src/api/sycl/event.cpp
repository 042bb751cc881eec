#include "api/sycl/event.hpp"

namespace weft::sycl {

void Event::require_not_recorded() const {
  require(!node, errc::invalid,
          "the event's command went into a graph, so it has no single end. Use the event of the "
          "graph's submission");
}

void Event::wait() const {
  require_not_recorded();
  if (end) end->wait();
}

info::event_command_status Event::status() const {
  if (!end) return info::event_command_status::complete;
  end->flush();
  const core::Status now = end->query();
  return now == core::Status::done      ? info::event_command_status::complete
         : now == core::Status::running ? info::event_command_status::running
                                        : info::event_command_status::submitted;
}

std::vector<Ref<Event>> Event::wait_list() const {
  std::vector<Ref<Event>> events;
  for (const std::weak_ptr<core::Event>& each : waits_for) {
    if (std::shared_ptr<core::Event> earlier = each.lock()) {
      events.push_back(make<Event>());
      events.back()->end = std::move(earlier);
      events.back()->errors = errors;
    }
  }
  return events;
}

std::int64_t Event::time_of(const core::Task* task, core::Status status) const {
  require(task != nullptr, errc::invalid,
          "this event has no times. Make its queue with property::queue::enable_profiling");
  if (status != core::Status::queued) {
    require(end->wait() == core::Outcome::succeeded, errc::profiling,
            "the command failed, so it has no times");
  }
  return std::chrono::nanoseconds(task->time_of(status).time_since_epoch()).count();
}

Answer Event::ask(std::string_view name, Object* other) {
  if (name == "identity") return end ? static_cast<void*>(end.get()) : static_cast<void*>(this);
  if (name != "backend" && name != "wait_list") require_not_recorded();
  if (name == "native") return native_.of(end);
  if (name == "command_execution_status") return status();
  if (name == "wait_list") return wait_list();
  if (name == "command_submit") return time_of(first.get(), core::Status::queued);
  if (name == "command_start") return time_of(first.get(), core::Status::running);
  if (name == "command_end") return time_of(last.get(), core::Status::done);
  if (name == "backend") {
    return (errors ? *errors->context().devices.front() : default_device()).platform.backend();
  }
  return Object::ask(name, other);
}

extern "C" {

abi::Result weft_sycl_make_event(abi::Object** event) noexcept {
  return boundary([&] { *event = make<Event>().hand_over(); });
}

}  // extern "C"
}  // namespace weft::sycl
