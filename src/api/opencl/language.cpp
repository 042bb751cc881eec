// Queues and buffers, as Weft's other libraries see them.

#include "runtime/language.hpp"

#include "api/opencl/event.hpp"
#include "api/opencl/submission.hpp"
#include "base/error.hpp"

namespace weft::opencl {
namespace {

/// Of the standard's types, this is the one for host code that runs in a queue's order.
constexpr cl_command_type command_type = CL_COMMAND_NATIVE_KERNEL;

/// Calls `body` with a submission to the queue. Its refusals become errors that the caller knows.
template <class Body>
decltype(auto) with_submission(void* queue, std::span<void* const> after, Body body) {
  if (find<Queue>(queue) == nullptr) {
    fail(Cause::invalid_value,
         "{} is not a live command queue of the Weft platform. The queues of other OpenCL "
         "platforms cannot be used: choose Weft's, or start the program with 'weft run'",
         queue);
  }
  try {
    const auto* const events = reinterpret_cast<const cl_event*>(after.data());
    return body(Submission(static_cast<cl_command_queue>(queue), after.size(),
                           after.empty() ? nullptr : events, nullptr));
  } catch (const Refusal& refusal) {
    throw Error(Cause::invalid_value, refusal.what());
  }
}

class OpenCl final : public runtime::Language {
 public:
  core::Device& device_of(void* queue) override {
    return with_submission(queue, {}, [](const Submission& submission) -> core::Device& {
      return submission.queue().core->device();
    });
  }

  std::shared_ptr<core::Buffer> buffer_of(void* queue, void* buffer) override {
    return with_submission(queue, {}, [&](const Submission& submission) {
      return submission.buffer(static_cast<cl_mem>(buffer)).core();
    });
  }

  std::shared_ptr<core::Task> submit(void* queue, runtime::LibraryCall call,
                                     std::span<void* const> after) override {
    return with_submission(queue, after, [&](Submission submission) {
      return submission.enqueue(command_type, call.make_brief());
    });
  }

  void* make_event(void* queue, std::shared_ptr<core::Task> task) override {
    return with_submission(queue, {}, [&](const Submission&) {
      return create<Event>(Ref<Queue>(queue), command_type, std::move(task));
    });
  }
};

[[gnu::constructor]] void enrol() {
  static constinit OpenCl language;
  runtime::Language::enrol(runtime::Language::Name::opencl, language);
}

}  // namespace
}  // namespace weft::opencl
