#pragma once

#include "api/sycl/platform.hpp"
#include "core/address_table.hpp"
#include "core/command.hpp"

namespace weft::sycl {

/// Null if there is no room.
void* allocate_usm(core::Block::Kind kind, std::size_t bytes, std::size_t alignment,
                   const Device& device, Context& context);
void free_usm(void* memory, const Context& context);

/// Fails if `start` is in an allocation of Weft's, and `bytes` from there are not.
void require_inside_allocation(std::uintptr_t start, std::size_t bytes);

/// Both are hints, which only shared memory on a GPU has any use for.
core::Command prefetch(Device& device, std::span<const std::byte> range);
core::Command advise(Device& device, std::span<const std::byte> range, int advice);

}  // namespace weft::sycl
