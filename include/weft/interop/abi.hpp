#pragma once

#include <cstddef>
#include <cstdint>

/// How <weft/interop.hpp> reaches libweft-interop. It is not for direct use. Programs that were
/// built against it must keep running, so nothing here changes: what is new gets a new name.
namespace weft::interop::abi {

/// Null if a call succeeded. Otherwise the reason, which lasts until the thread's next call.
using Result = const char*;

enum class Language : std::uint8_t { opencl, cuda, sycl };

struct Handle {
  Language language;
  void* value;
};

extern "C" {
#pragma GCC visibility push(default)

/// What these three make is the caller's. `context` is a cl_context, or null.
Result weft_interop_view_queue(Handle queue, Language to, void* context, void** view) noexcept;
Result weft_interop_view_event(Handle event, Language to, void* context, void** view) noexcept;
Result weft_interop_view_memory(void* start, std::size_t bytes, void* opencl_queue,
                                void** buffer) noexcept;
Result weft_interop_find_address(void* buffer, void* opencl_queue, void** start) noexcept;

#pragma GCC visibility pop
}

}  // namespace weft::interop::abi
