#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace weft::core {

/// A block of memory, and the way to give it back. The host may be unable to reach its address.
using Allocation = std::unique_ptr<std::byte, std::function<void(std::byte*)>>;

/// Host memory at image::memory_alignment. A large block takes up pages only once they are touched,
/// and asks for huge ones.
Allocation allocate_on_host(std::size_t bytes);

inline constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;
std::size_t page_bytes();
std::size_t physical_memory_bytes();

/// How far into its first page the next large block should start. Kernels walk several blocks at
/// the same index, and if all began on a page's boundary those elements would compete for one set
/// of each cache.
std::size_t next_stagger();

[[noreturn]] void fail_to_allocate(std::size_t bytes);

}  // namespace weft::core
