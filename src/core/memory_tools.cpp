#include "core/memory_tools.hpp"

#include <pthread.h>
#include <valgrind/memcheck.h>

#include <cstdint>
#include <cstdlib>
#include <mutex>
#include <vector>

#include "core/check/session.hpp"

// They are null unless the program was built with AddressSanitizer.
extern "C" {
[[gnu::weak]] void __asan_poison_memory_region(const volatile void* start, std::size_t bytes);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* start, std::size_t bytes);
}

namespace weft::core {
namespace {

#if defined(__SANITIZE_ADDRESS__)
constexpr bool is_sanitised = true;
#elif defined(__has_feature)
constexpr bool is_sanitised = __has_feature(address_sanitizer);
#else
constexpr bool is_sanitised = false;
#endif

bool has_sanitizer() { return !is_sanitised && __asan_poison_memory_region != nullptr; }

}  // namespace

const bool is_under_valgrind = [] { return RUNNING_ON_VALGRIND != 0; }();

bool has_memory_tool() { return (is_under_valgrind || has_sanitizer()) && !check::is_on(); }

bool is_malloc_watched() { return is_under_valgrind || is_sanitised || has_sanitizer(); }

Allocation allocate_for_memory_tool(std::size_t bytes, std::size_t granule) {
  const std::size_t spare = granule >= page_bytes() ? -bytes % granule : 0;
  void* block = nullptr;
  if (bytes > SIZE_MAX / 2 || posix_memalign(&block, granule, bytes + spare) != 0) {
    fail_to_allocate(bytes);
  }
  auto* const start = static_cast<std::byte*>(block);
  if (spare != 0) {
    VALGRIND_RESIZEINPLACE_BLOCK(start, bytes + spare, bytes, 0);
    if (has_sanitizer()) {
      __asan_poison_memory_region(start + bytes, spare);
    }
  }
  return {start, [](std::byte* address) { std::free(address); }};
}

void hide_from_memory_tool(std::span<std::byte> pages) {
  VALGRIND_MAKE_MEM_DEFINED(pages.data(), pages.size());
  if (has_sanitizer()) {
    __asan_unpoison_memory_region(pages.data(), pages.size());
  }
}

Allocation announce_stack(std::span<std::byte> stack) {
  const auto id = VALGRIND_STACK_REGISTER(stack.data(), stack.data() + stack.size());
  return {stack.data(), [id](std::byte*) { VALGRIND_STACK_DEREGISTER(id); }};
}

void reopen_stack_for_valgrind(std::span<std::byte> frames) {
  constexpr std::size_t red_zone = 128;
  VALGRIND_MAKE_MEM_UNDEFINED(frames.data() - red_zone, frames.size() + red_zone);
}

// glibc points only into the middle of a thread's table of thread-local storage, so valgrind would
// call that "possibly lost". This keeps a pointer to its start.
void announce_thread(std::thread& thread) {
  if (!is_under_valgrind) {
    return;
  }
#if defined(__x86_64__)
  constexpr std::size_t table_slot = 1;
#else
  constexpr std::size_t table_slot = 0;
#endif
  const std::uintptr_t control_block =
      reinterpret_cast<std::uintptr_t>(__builtin_thread_pointer()) - pthread_self() +
      thread.native_handle();
  void* const* const table = reinterpret_cast<void* const* const*>(control_block)[table_slot];
  static std::mutex mutex;
  static auto* const starts = new std::vector<const void*>;
  const std::scoped_lock hold(mutex);
  starts->push_back(table - 2);
}

}  // namespace weft::core
