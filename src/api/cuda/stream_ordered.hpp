#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "api/cuda/context.hpp"

/// What pools and graphs' allocation nodes have in common.
namespace weft::cuda {

inline std::byte* aligned_up(std::byte* address, std::size_t alignment) {
  return address + (-reinterpret_cast<std::uintptr_t>(address) & (alignment - 1));
}

/// The device on which such memory lies.
Context& context_for(const cudaMemPoolProps& properties);
Context& context_for(const cudaMemLocation& location);
std::vector<cudaMemAccessDesc> check_accesses(const cudaMemAccessDesc* accesses, std::size_t count,
                                              const Context& owner);

/// Addresses among those of device memory. On a CPU they take up none until they are touched.
core::Allocation reserve_device_addresses(const Context& context, std::size_t bytes);
/// On a CPU, gives the system back the pages that lie wholly in `range`.
void discard_pages(const Context& context, std::span<std::byte> range);

/// A command that holds on to the `owner` of the memory at `start` until its turn.
core::Call freeing(const void* start, std::shared_ptr<const void> owner);

}  // namespace weft::cuda
