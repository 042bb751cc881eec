#pragma once

#include <cstddef>
#include <span>
#include <thread>

#include "core/allocation.hpp"

/// Valgrind and AddressSanitizer know all about malloc, and nothing of Weft's own heaps. So while
/// one of them watches the process, every block comes from malloc, at its exact size.
namespace weft::core {

/// False under `weft check`, and in a Weft that is itself sanitised, where its heaps are on trial.
bool has_memory_tool();
/// True in those cases too.
bool is_malloc_watched();

/// No other block has a part in the same `granule`, if that is as large as a page.
Allocation allocate_for_memory_tool(std::size_t bytes, std::size_t granule);

/// Lets the process read whole pages, which are about to be replaced.
void hide_from_memory_tool(std::span<std::byte> pages);

// The rest keep valgrind from reporting what Weft itself does.

extern const bool is_under_valgrind;

/// For memory that a thread's stack pointer jumps to. The stack is known until the result is gone.
Allocation announce_stack(std::span<std::byte> stack);

void reopen_stack_for_valgrind(std::span<std::byte> frames);
/// For frames that are about to be copied back to a stack, which has shrunk in the meantime.
inline void reopen_stack(std::span<std::byte> frames) {
  if (is_under_valgrind) [[unlikely]] {
    reopen_stack_for_valgrind(frames);
  }
}

/// For a thread that has just been started, and may still be there when the process ends.
void announce_thread(std::thread& thread);

}  // namespace weft::core
