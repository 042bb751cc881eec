#include "api/cuda/architecture.hpp"

#include <algorithm>
#include <atomic>

#include "api/cuda/context.hpp"

namespace weft::cuda {
namespace {

constexpr std::size_t kib = 1024;

/// A capability that is not here has the limits of the one before it.
constexpr std::array<Architecture, 9> architectures{{
    {75, 1024, 16, 64 * kib, 0},
    {80, 2048, 32, 164 * kib, kib},
    {86, 1536, 16, 100 * kib, kib},
    {87, 1536, 16, 164 * kib, kib},
    {88, 1536, 16, 100 * kib, kib},
    {89, 1536, 24, 100 * kib, kib},
    {90, 2048, 32, 228 * kib, kib},
    {110, 1536, 24, 228 * kib, kib},
    {120, 1536, 24, 100 * kib, kib},
}};

std::atomic<std::uint32_t> greatest_capability = architectures.front().capability;

}  // namespace

int Architecture::resident_blocks(int threads, std::size_t shared_bytes) const {
  const int warps = (threads + warp_size - 1) / warp_size;
  const int blocks = std::min(multiprocessor_blocks, multiprocessor_threads / warp_size / warps);
  const std::size_t bytes = shared_bytes + reserved_shared_bytes;
  return bytes == 0 ? blocks
                    : std::min(blocks, static_cast<int>(multiprocessor_shared_bytes / bytes));
}

Architecture architecture(const Context& context) {
  if (context.gpu() != nullptr) {
    const core::Accelerator::Properties& own = context.gpu()->properties();
    return {own.capability, static_cast<int>(own.unit_items), static_cast<int>(own.unit_groups),
            own.unit_local_bytes, own.reserved_local_bytes};
  }
  const std::uint32_t capability = std::max(greatest_capability.load(), config().cpu_capability);
  Architecture found = *std::prev(
      std::ranges::upper_bound(architectures, capability, {}, &Architecture::capability));
  found.capability = capability;
  return found;
}

std::size_t most_shared_bytes(const Context& context) {
  const std::size_t bytes = architecture(context).block_shared_bytes();
  return context.gpu() != nullptr ? bytes : std::min(bytes, context.device().limits().local_bytes);
}

void raise_capability(std::uint32_t capability) {
  std::uint32_t greatest = greatest_capability;
  while (greatest < capability &&
         !greatest_capability.compare_exchange_weak(greatest, capability)) {
  }
}

}  // namespace weft::cuda
