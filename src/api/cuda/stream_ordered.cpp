#include "api/cuda/stream_ordered.hpp"

#include <sys/mman.h>

#include "core/check/guarded_memory.hpp"

namespace weft::cuda {

Context& context_for(const cudaMemPoolProps& properties) {
  require(properties.allocType != cudaMemAllocationTypeManaged, cudaErrorNotSupported,
          "stream-ordered managed memory is not supported");
  require(properties.allocType == cudaMemAllocationTypePinned, cudaErrorInvalidValue,
          "allocType must be cudaMemAllocationTypePinned");
  return context_for(properties.location);
}

Context& context_for(const cudaMemLocation& location) {
  require(location.type != cudaMemLocationTypeHost && location.type != cudaMemLocationTypeHostNuma,
          cudaErrorNotSupported, "stream-ordered host memory is not supported");
  require(location.type == cudaMemLocationTypeDevice &&
              static_cast<std::size_t>(location.id) < contexts().size(),
          cudaErrorInvalidValue, "the location is not one of the {} devices", contexts().size());
  return context_of(location.id);
}

std::vector<cudaMemAccessDesc> check_accesses(const cudaMemAccessDesc* accesses, std::size_t count,
                                              const Context& owner) {
  require(count == 0 || accesses != nullptr, cudaErrorInvalidValue, "the list of accesses is null");
  for (const auto& [location, flags] : std::span(accesses, count)) {
    require(flags == cudaMemAccessFlagsProtNone || flags == cudaMemAccessFlagsProtRead ||
                flags == cudaMemAccessFlagsProtReadWrite,
            cudaErrorInvalidValue, "{} is not a kind of access", static_cast<int>(flags));
    require(&context_for(location) != &owner || flags == cudaMemAccessFlagsProtReadWrite,
            cudaErrorInvalidDevice, "device {} always has full access to its own memory",
            owner.ordinal());
  }
  return {accesses, accesses + count};
}

core::Allocation reserve_device_addresses(const Context& context, std::size_t bytes) {
  static auto* const heap = new core::HostHeap(core::HostHeap::Users::devices);
  return context.gpu() != nullptr ? context.device().allocate(bytes) : heap->allocate(bytes);
}

void discard_pages(const Context& context, std::span<std::byte> range) {
  std::byte* const first = aligned_up(range.data(), core::page_bytes());
  const auto skipped = static_cast<std::size_t>(first - range.data());
  if (context.gpu() == nullptr && range.size() > skipped) {
    madvise(first, (range.size() - skipped) / core::page_bytes() * core::page_bytes(),
            MADV_DONTNEED);
  }
}

core::Call freeing(const void* start, std::shared_ptr<const void> owner) {
  return {[start, owner = std::move(owner)] {
    if (check::is_on()) {
      check::mark_freed(start);
    }
    return nullptr;
  }};
}

}  // namespace weft::cuda
