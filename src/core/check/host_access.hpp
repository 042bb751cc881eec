#pragma once

#include <cstddef>
#include <span>

/// Finds the host's accesses to device memory, and to memory that has been freed.
///
/// Such pages carry the core::DeviceKey. The first access takes a fault, which is reported, and the
/// allocation is then open to the host until it next enqueues a command. On a processor without
/// protection keys, all of this does nothing.
namespace weft::check {

/// Must come before any device memory.
void watch_host_accesses();

/// The pages of `range` must hold nothing else.
void shut_host_out(std::span<std::byte> range);
/// Of the allocations that faults have opened.
void shut_host_out_again();

/// For good, since the allocation that holds `address` is being given to a network.
void open_to_host(const void* address);

}  // namespace weft::check
