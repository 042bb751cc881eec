#include "api/sycl/queue.hpp"

#include <bit>
#include <cstdlib>

#include "api/sycl/graph/executable.hpp"
#include "api/sycl/graph/recording.hpp"
#include "api/sycl/native.hpp"
#include "base/error.hpp"
#include "core/host_call.hpp"

namespace weft::sycl {
namespace {

core::Queue::Options options_for(const Properties& properties, Ref<LateErrors> errors) {
  constexpr std::uint64_t priorities =
      abi::priority_low | abi::priority_normal | abi::priority_high;
  require(std::popcount(properties.list()->flags & priorities) <= 1, errc::invalid,
          "a queue can have only one priority");
  // As with NVIDIA's streams, the normal priority is also the lowest.
  return {.in_order = properties.has(abi::in_order),
          .keeps_times = properties.has(abi::enable_profiling),
          .priority = properties.has(abi::priority_high) ? core::Queue::highest_priority
                                                         : core::Priority{0},
          .on_failure = [errors = std::move(errors)](const auto& fault) { errors->add(fault); }};
}

/// A queue's end does not wait, but programs expect what they submitted to run and to print.
void finish_at_exit() {
  if (core::is_in_host_call() || BufferAccessor::any_holds_for_host()) return;
  std::ignore = boundary([] { runtime::wait_for(pending_work()); });
}

runtime::QueueSet& all_queues() {
  static auto* const all = [] {
    std::ignore = std::atexit(finish_at_exit);
    return new runtime::QueueSet;
  }();
  return *all;
}

/// Of a queue or an event, after waiting for it if that is wanted.
LateErrors* errors_of(abi::Object* object, bool waits) {
  if (auto* const event = as<Event>(object)) {
    if (waits) event->wait();
    return event->errors.get();
  }
  if (auto* const queue = as<Queue>(object)) {
    if (waits) queue->wait();
    return queue->errors.get();
  }
  return &unwrap<LateErrors>(object);
}

}  // namespace

Queue::Queue(Context& context, Device& device, Callback handler, const abi::Properties& given,
             std::shared_ptr<runtime::SharedQueue> viewed)
    : Target(context, device, std::move(handler)),
      properties(given),
      is_view(viewed != nullptr),
      shared(is_view ? std::move(viewed)
                     : std::make_shared<runtime::SharedQueue>(device.core,
                                                              options_for(properties, errors))) {
  context.require_member(device);
  all_queues().add(core);
}

Ref<Object> Queue::submit(Work work, const abi::Properties* /*properties*/) {
  if (const auto recorder = recorder_for(*this, work)) {
    return record(*recorder, *this, std::move(work));
  }
  if (const Ref<Executable> graph = static_cast<Executable*>(work.graph.get())) {
    return graph->launch(*this, std::move(work));
  }
  return work.native ? run_native_command(std::move(work), *this) : enqueue(std::move(work));
}

Ref<Event> Queue::enqueue(Work work) {
  auto event = make<Event>();
  event->errors = errors;
  Events earlier;
  for (const Ref<Event>& each : work.after) {
    if (each->end) earlier.push_back(each->end);
  }
  const auto hold = work.accessors.empty() ? std::unique_lock<std::mutex>() : Users::lock();
  for (const Ref<BufferAccessor>& each : work.accessors) {
    each->storage->users.find_earlier(each->use(), earlier);
  }
  event->waits_for.assign(earlier.begin(), earlier.end());

  std::vector<core::Event*> after;
  for (const std::shared_ptr<core::Event>& each : earlier) after.push_back(each.get());
  std::shared_ptr<core::Task> task;
  for (core::Command& step : work.steps) {
    if (task) after = {task.get()};
    task = shared->enqueue(std::move(step), after, work.ordering);
    if (core->options().keeps_times) {
      event->last = task;
      if (!event->first) event->first = task;
    }
  }

  for (const Ref<BufferAccessor>& each : work.accessors) {
    each->storage->users.add(each->use(), work.end ? work.end : task);
  }
  event->end = std::move(task);
  return event;
}

void Queue::wait() {
  shared->require_running("wait for");
  try {
    core->finish();
  } catch (const Error& error) {
    if (error.cause() == Cause::invalid_state) throw;
    // The queue's maker has heard of any failure already, but for one that has spread to it.
    if (error.cause() == Cause::external || is_view) errors->add(std::current_exception());
  }
}

Answer Queue::ask(std::string_view name, Object* other) {
  if (name == "context") return context.get();
  if (name == "device") return &device;
  if (name == "properties") return properties.list();
  if (name == "backend") return device.platform.backend();
  if (name == "is_recorded") return shared->is_recorded();
  if (name == "native") return stream_.of(shared);
  if (name == "is_empty") {
    core->flush();
    return core->is_idle();
  }
  return Object::ask(name, other);
}

runtime::Tasks pending_work() { return all_queues().pending_work(); }

extern "C" {

abi::Result weft_sycl_make_queue(abi::Object* context, abi::Object* device, abi::Callback handler,
                                 const abi::Properties* properties, abi::Object** queue) noexcept {
  Callback on_errors(handler);
  return boundary([&] {
    auto& on = unwrap<Device>(device);
    Context& in = context != nullptr ? unwrap<Context>(context) : on.platform.default_context();
    *queue = make<Queue>(in, on, std::move(on_errors), *properties).hand_over();
  });
}

abi::Result weft_sycl_wait(abi::Object* object) noexcept {
  return boundary([&] {
    if (LateErrors* const errors = errors_of(object, /*waits=*/true)) {
      errors->throw_unhandled_fault();
    }
  });
}

abi::Result weft_sycl_wait_quietly(abi::Object* object) noexcept {
  return boundary([&] { errors_of(object, /*waits=*/true); });
}

abi::Result weft_sycl_flush(abi::Object* object) noexcept {
  return boundary([&] { unwrap<Queue>(object).core->flush(); });
}

abi::Result weft_sycl_take_error(abi::Object* object, abi::LateError* error) noexcept {
  return boundary([&] {
    LateErrors* const errors = errors_of(object, /*waits=*/false);
    *error = errors != nullptr ? errors->take() : abi::LateError{};
  });
}

}  // extern "C"
}  // namespace weft::sycl
