// Streams, as Weft's other libraries see them.

#include "runtime/language.hpp"

#include "api/cuda/event.hpp"
#include "api/cuda/handle.hpp"
#include "api/cuda/library_node.hpp"
#include "base/error.hpp"

namespace weft::cuda {
namespace {

/// Calls `body` with the stream. Its refusals become errors that the caller knows.
template <class Body>
decltype(auto) with_stream(void* handle, Body body) {
  try {
    return body(stream_of(static_cast<cudaStream_t>(handle)));
  } catch (const Refusal& refusal) {
    const bool is_bad_value =
        refusal.code() == cudaErrorInvalidValue || refusal.code() == Stream::invalid;
    fail(is_bad_value ? Cause::invalid_value : Cause::invalid_state, "{} ({})", refusal.what(),
         cudaGetErrorName(refusal.code()));
  }
}

class Cuda final : public runtime::Language {
 public:
  core::Device& device_of(void* queue) override {
    return with_stream(queue,
                       [](Stream& stream) -> core::Device& { return stream.context().device(); });
  }

  std::shared_ptr<core::Buffer> buffer_of(void* /*queue*/, void* /*buffer*/) override {
    fail(Cause::invalid_value, "a cl_mem can be used only on a cl_command_queue, not on a stream");
  }

  std::shared_ptr<core::Task> submit(void* queue, runtime::LibraryCall call,
                                     std::span<void* const> after) override {
    return with_stream(queue, [&](Stream& stream) -> std::shared_ptr<core::Task> {
      for (void* const event : after) {
        unwrap<Event>(static_cast<cudaEvent_t>(event)).hold_back(stream);
      }
      if (stream.capture().is_active()) {
        stream.capture().add(LibraryNode::make(std::move(call))->parameters());
        return nullptr;
      }
      stream.capture().refuse_to("make this call on");  // Before `make` has any effect.
      return stream.submit(call.make_brief());
    });
  }

  void* make_event(void* queue, std::shared_ptr<core::Task> task) override {
    return with_stream(queue, [&](Stream& stream) {
      auto event = std::make_shared<Event>(stream.context(), cudaEventDisableTiming);
      event->stand_for(std::move(task));
      return publish(std::move(event));
    });
  }
};

[[gnu::constructor]] void enrol() {
  static constinit Cuda language;
  runtime::Language::enrol(runtime::Language::Name::cuda, language);
}

}  // namespace
}  // namespace weft::cuda
