// Takes what lies behind one language's handle, and gives it to another language.

#include <array>
#include <weft/interop/abi.hpp>

#include "base/error.hpp"
#include "base/log.hpp"
#include "core/address_table.hpp"
#include "runtime/language.hpp"
#include "runtime/trace/trace.hpp"

namespace weft::interop::abi {
namespace {

template <class Body>
Result boundary(Body body, const char* entry = __builtin_FUNCTION()) noexcept {
  const trace::CallScope traced(entry);
  // Plain bytes, since static destructors make calls after those of the thread have run.
  constexpr std::size_t most_letters = 1023;
  thread_local std::array<char, most_letters + 1> message;
  try {
    body();
    return nullptr;
  } catch (const std::exception& error) {
    message[std::string_view(error.what()).copy(message.data(), most_letters)] = '\0';
    log(LogLevel::error, "{}", error.what());
    return message.data();
  }
}

/// Even for a handle that is given, so that it is the language which says what is wrong with that.
runtime::Language& load(Language language) {
  using Name = runtime::Language::Name;
  switch (language) {
    case Language::opencl:
      return runtime::Language::load(Name::opencl);
    case Language::cuda:
      return runtime::Language::load(Name::cuda);
    case Language::sycl:
      return runtime::Language::load(Name::sycl);
  }
  fail(Cause::unsupported, "the program was built for a later release of Weft");
}

/// Its allocation, if Weft knows that.
std::shared_ptr<core::Block> checked_block(void* start, std::size_t bytes, core::Device& device) {
  if (start == nullptr || bytes == 0) {
    fail(Cause::invalid_value, "a cl_mem cannot show {} bytes at {}", bytes, start);
  }
  std::shared_ptr<core::Block> block = core::AddressTable::instance().find_allocation(start);
  if (block && bytes > block->bytes_from(start)) {
    fail(Cause::invalid_value,
         "{} bytes at {} run past the end of their allocation, which has {} from there", bytes,
         start, block->bytes_from(start));
  }
  const bool is_a_devices = block && block->device != nullptr && !block->is_host_memory() &&
                            block->kind != core::Block::Kind::managed;
  if (is_a_devices ? block->device->place() != device.place()
                   : !block && device.place() != core::host) {
    fail(Cause::invalid_value,
         "{} is not memory of {}. Allocate it there, or as managed, shared or pinned memory", start,
         device.name());
  }
  return block;
}

}  // namespace

Result weft_interop_view_queue(Handle queue, Language to, void* context, void** view) noexcept {
  return boundary([&] {
    if (queue.language == Language::cuda && queue.value == nullptr) {
      fail(Cause::invalid_value,
           "the stream 0 means what each file was compiled for. Give cudaStreamLegacy or "
           "cudaStreamPerThread");
    }
    *view = load(to).view_queue(load(queue.language).queue_of(queue.value), context).release();
  });
}

Result weft_interop_view_event(Handle event, Language to, void* context, void** view) noexcept {
  return boundary([&] {
    *view = load(to).view_event(load(event.language).event_of(event.value), context).release();
  });
}

Result weft_interop_view_memory(void* start, std::size_t bytes, void* opencl_queue,
                                void** buffer) noexcept {
  return boundary([&] {
    runtime::Language& opencl = load(Language::opencl);
    core::Device& device = opencl.device_of(opencl_queue);
    std::shared_ptr<core::Block> block = checked_block(start, bytes, device);
    auto view =
        std::make_shared<core::Buffer>(bytes, static_cast<std::byte*>(start), device.place());
    view->on_release([block = std::move(block)] {});
    *buffer = opencl.view_buffer(std::move(view), opencl_queue).release();
  });
}

Result weft_interop_find_address(void* buffer, void* opencl_queue, void** start) noexcept {
  return boundary([&] {
    runtime::Language& opencl = load(Language::opencl);
    const std::shared_ptr<runtime::SharedQueue> queue = opencl.queue_of(opencl_queue);
    const std::shared_ptr<core::Buffer> memory = opencl.buffer_of(opencl_queue, buffer);
    queue->require_running("find a buffer's address with");
    queue->enqueue(core::Marker{}, {}, {.after_all_earlier = true, .before_all_later = true});
    queue->run(core::Migrate{{{memory, {0, memory->size()}}}, core::Access::modify});
    memory->anchor_in(queue->core->device().place());
    *start = memory->publish_on(queue->core->device());
  });
}

}  // namespace weft::interop::abi
