#include "core/allocation.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <cstdlib>

#include "base/error.hpp"
#include "base/round_up.hpp"
#include "base/units.hpp"
#include "core/memory_tools.hpp"
#include "image/cpu_abi.hpp"

namespace weft::core {
namespace {

Allocation map_huge_pages(std::size_t bytes) {
  const std::size_t stagger = next_stagger();
  const std::size_t length = huge_page_bytes + stagger + bytes;
  void* const mapping =
      mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) {
    fail_to_allocate(bytes);
  }
  auto* const start = reinterpret_cast<std::byte*>(
      round_up(reinterpret_cast<std::uintptr_t>(mapping), huge_page_bytes));
  // The last, partial huge page is left out, so the block occupies no more than its size.
  madvise(start, stagger + bytes, MADV_HUGEPAGE);
  return {start + stagger, [mapping, length](std::byte*) { munmap(mapping, length); }};
}

}  // namespace

std::size_t page_bytes() { return static_cast<std::size_t>(getpagesize()); }

std::size_t physical_memory_bytes() { return sysconf(_SC_PHYS_PAGES) * page_bytes(); }

void fail_to_allocate(std::size_t bytes) {
  fail(Cause::out_of_memory, "the system cannot provide {} of memory", to_string(Size{bytes}));
}

std::size_t next_stagger() {
  constexpr std::size_t step = 4096 + 256;
  constexpr unsigned positions = 16;
  static std::atomic<unsigned> turn = 0;
  return turn++ % positions * step;
}

Allocation allocate_on_host(std::size_t bytes) {
  if (has_memory_tool()) {
    return allocate_for_memory_tool(bytes, image::memory_alignment);
  }
  if (bytes >= 2 * huge_page_bytes) {
    return map_huge_pages(bytes);
  }
  void* const block =
      std::aligned_alloc(image::memory_alignment, round_up(bytes, image::memory_alignment));
  if (block == nullptr) {
    fail_to_allocate(bytes);
  }
  return {static_cast<std::byte*>(block), [](std::byte* address) { std::free(address); }};
}

}  // namespace weft::core
