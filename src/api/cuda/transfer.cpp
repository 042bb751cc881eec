#include "api/cuda/transfer.hpp"

#include <cstring>

#include "api/cuda/architecture.hpp"
#include "api/cuda/array.hpp"
#include "api/cuda/memory.hpp"
#include "api/cuda/registry.hpp"
#include "api/cuda/virtual_memory.hpp"
#include "core/check/host_faults.hpp"

namespace weft::cuda {
namespace {

using Memory = Transfer::Memory;

/// An asynchronous copy of more pageable memory than this waits for its turn. A GPU's does sooner.
constexpr std::size_t largest_staged_bytes = std::size_t{16} << 20;

struct End {
  core::Region region;
  Memory memory;
};

enum class Role : std::uint8_t { source, destination };

const char* name_of(Role role) { return role == Role::source ? "source" : "destination"; }

bool is_empty(const cudaExtent& extent) {
  return extent.width == 0 || extent.height == 0 || extent.depth == 0;
}

/// `a * b + c`, or the greatest size if that overflows.
std::size_t saturated(std::size_t a, std::size_t b, std::size_t c) {
  std::size_t result = 0;
  return __builtin_mul_overflow(a, b, &result) || __builtin_add_overflow(result, c, &result)
             ? SIZE_MAX
             : result;
}

Memory memory_of(const void* start, std::size_t span, bool must_be_known, Role role) {
  const char* const name = name_of(role);
  if (check::is_on()) {
    check::inspect_transfer(start, span, name);
  }
  const std::shared_ptr<core::Block> block = find_block(start);
  if (!block || block->kind == core::Block::Kind::mapped) {
    check_mappings(start, span, role == Role::destination, name);
  }
  if (!block) {
    require(!core::HostHeap::reserves(start), cudaErrorInvalidValue,
            "the {}, {}, has been freed or is outside its allocation", name, start);
    require(!must_be_known, cudaErrorInvalidValue,
            "the {}, {}, is not memory that a device can reach", name, start);
    require(span < SIZE_MAX / 2, cudaErrorInvalidValue, "the {} is too large to exist", name);
    return Memory::pageable;
  }
  require(span <= block->bytes_from(start), cudaErrorInvalidValue,
          "the {} spans {} bytes from {}, and its allocation has {} from there", name, span, start,
          block->bytes_from(start));
  if (block->is_host_memory()) {
    return Memory::pinned;
  }
  return block->kind == core::Block::Kind::managed ? Memory::managed : Memory::device;
}

End check_end(const cudaPitchedPtr& base, const cudaPos& position, const cudaExtent& extent,
              bool must_be_known, Role role) {
  const char* const name = name_of(role);
  require(base.ptr != nullptr, cudaErrorInvalidValue, "the {} is null", name);
  if (extent.height > 1 || extent.depth > 1) {
    require(extent.width <= base.pitch && base.pitch <= largest_pitch, cudaErrorInvalidPitchValue,
            "the {} has a pitch of {} bytes, and rows of {}", name, base.pitch, extent.width);
    require(position.x <= base.pitch - extent.width, cudaErrorInvalidValue,
            "the rows of the {} reach past its pitch", name);
  }
  if (extent.depth > 1 || position.z > 0) {
    require(saturated(1, position.y, extent.height) <= base.ysize, cudaErrorInvalidValue,
            "the slices of the {} have only {} rows", name, base.ysize);
  }
  const std::size_t slice_pitch = saturated(base.pitch, base.ysize, 0);
  const auto offset_of = [&](std::size_t x, std::size_t y, std::size_t z) {
    return saturated(z, slice_pitch, saturated(y, base.pitch, x));
  };
  const std::size_t offset = offset_of(position.x, position.y, position.z);
  require(offset < SIZE_MAX / 2, cudaErrorInvalidValue, "the {} is too large to exist", name);
  const core::Region region{.start = reinterpret_cast<std::uintptr_t>(base.ptr) + offset,
                            .row_pitch = base.pitch,
                            .slice_pitch = slice_pitch};
  // Measured from the pointer, so that an offset cannot lead into the next allocation.
  const std::size_t span =
      saturated(1, offset, offset_of(extent.width, extent.height - 1, extent.depth - 1));
  return {region, memory_of(base.ptr, span, must_be_known, role)};
}

void* symbol_range(const void* symbol, std::size_t offset, std::size_t bytes) {
  const std::span<std::byte> variable = find_variable(current_context(), symbol);
  if (check::is_on()) {
    check::inspect_transfer(variable.data(), saturated(1, offset, bytes), "range");
  }
  require(offset <= variable.size() && bytes <= variable.size() - offset, cudaErrorInvalidValue,
          "the variable has {} bytes, and the copy needs {} from offset {}", variable.size(), bytes,
          offset);
  return variable.data() + offset;
}

void require_direction(cudaMemcpyKind kind, cudaMemcpyKind with_host) {
  require(kind == with_host || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
          cudaErrorInvalidMemcpyDirection, "the direction puts the variable on the host");
}

/// Makes the copy read from a snapshot of its source.
void stage(core::Copy& copy) {
  const auto [width, height, depth] = copy.extent;
  core::Allocation snapshot = core::allocate_on_host(width * height * depth);
  std::byte* row = snapshot.get();
  const std::byte* const source = copy.from.address_in(core::host);
  for (std::size_t z = 0; z < depth; ++z) {
    for (std::size_t y = 0; y < height; ++y, row += width) {
      std::memcpy(row, source + (z * copy.from.slice_pitch) + (y * copy.from.row_pitch), width);
    }
  }
  copy.from = {.start = reinterpret_cast<std::uintptr_t>(snapshot.get()),
               .row_pitch = width,
               .slice_pitch = width * height};
  copy.snapshot = std::move(snapshot);
}

/// A copy comes after the work of each device whose memory it names. Returns whether there is any
/// but the stream's own.
bool await_other_devices(const Stream& stream, const Transfer& transfer) {
  const auto* const copy = std::get_if<core::Copy>(&transfer.command);
  if (copy == nullptr || contexts().size() == 1) {
    return false;
  }
  bool has_waited = false;
  for (const auto& [region, memory] :
       {std::pair(copy->from, transfer.from), {copy->to, transfer.to}}) {
    const std::shared_ptr<core::Block> block = find_block(region.address_in(core::host));
    if (memory == Memory::device && block && block->device != nullptr &&
        &context_of(*block->device) != &stream.context()) {
      context_of(*block->device).legacy_stream().synchronize();
      has_waited = true;
    }
  }
  return has_waited;
}

}  // namespace

Transfer make_copy(const cudaMemcpy3DParms& given) {
  const cudaMemcpy3DParms copy = without_arrays(given);
  const cudaMemcpyKind kind = copy.kind;
  require_enumerator(kind, cudaMemcpyDefault, "direction", cudaErrorInvalidMemcpyDirection);
  if (is_empty(copy.extent)) {
    return {};
  }
  const bool is_internal = kind == cudaMemcpyDeviceToDevice;
  const End from = check_end(copy.srcPtr, copy.srcPos, copy.extent,
                             is_internal || kind == cudaMemcpyDeviceToHost, Role::source);
  const End to = check_end(copy.dstPtr, copy.dstPos, copy.extent,
                           is_internal || kind == cudaMemcpyHostToDevice, Role::destination);
  const auto [width, height, depth] = copy.extent;
  return {core::Copy{from.region, to.region, {width, height, depth}}, from.memory, to.memory};
}

Transfer make_copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  return make_copy({.srcPtr = {const_cast<void*>(from), bytes, bytes, 1},
                    .dstPtr = {to, bytes, bytes, 1},
                    .extent = {bytes, 1, 1},
                    .kind = kind});
}

Transfer make_copy_to_symbol(const void* symbol, const void* from, std::size_t bytes,
                             std::size_t offset, cudaMemcpyKind kind) {
  void* const to = symbol_range(symbol, offset, bytes);
  require_direction(kind, cudaMemcpyHostToDevice);
  return make_copy(to, from, bytes, kind);
}

Transfer make_copy_from_symbol(void* to, const void* symbol, std::size_t bytes, std::size_t offset,
                               cudaMemcpyKind kind) {
  const void* const from = symbol_range(symbol, offset, bytes);
  require_direction(kind, cudaMemcpyDeviceToHost);
  return make_copy(to, from, bytes, kind);
}

Transfer make_fill(const cudaPitchedPtr& to, unsigned value, unsigned element_bytes,
                   cudaExtent extent) {
  require(element_bytes == 1 || element_bytes == 2 || element_bytes == 4, cudaErrorInvalidValue,
          "an element has {} bytes, and must have 1, 2 or 4", element_bytes);
  if (is_empty(extent)) {
    return {};
  }
  extent.width = saturated(extent.width, element_bytes, 0);
  const bool has_rows = extent.height > 1 || extent.depth > 1;
  require(!has_rows || (extent.width <= to.pitch && to.pitch % element_bytes == 0),
          cudaErrorInvalidValue, "a pitch of {} bytes does not suit rows of {}", to.pitch,
          extent.width);
  require(reinterpret_cast<std::uintptr_t>(to.ptr) % element_bytes == 0, cudaErrorInvalidValue,
          "{} is not aligned to its elements", to.ptr);
  const End end = check_end(to, {}, extent, true, Role::destination);
  std::vector<std::byte> pattern(element_bytes);
  std::memcpy(pattern.data(), &value, element_bytes);
  return {core::Fill{end.region, {extent.width, extent.height, extent.depth}, std::move(pattern)},
          Memory::device, end.memory};
}

void transfer_now(Stream& stream, Transfer transfer) {
  if (await_other_devices(stream, transfer)) {
    stream.run(std::move(transfer.command));
    return;
  }
  // Within device memory CUDA promises no wait. Many programs count on a short one all the same.
  if (transfer.from != Memory::device || transfer.to != Memory::device) {
    stream.run(std::move(transfer.command));
  } else if (stream.is_clear()) {
    stream.run(std::move(transfer.command), core::Wait::hidden);
  } else {
    stream.submit(std::move(transfer.command));
  }
}

void transfer_async(Stream& stream, Transfer transfer) {
  if (stream.capture().is_active()) {
    stream.capture().add(transfer);
    return;
  }
  if (transfer.to == Memory::pageable || (is_on_host(transfer.from) && is_on_host(transfer.to))) {
    stream.run(std::move(transfer.command));
  } else if (transfer.from == Memory::pageable) {
    transfer_from_snapshot(stream, std::move(transfer));
  } else {
    stream.submit(std::move(transfer.command));
  }
}

void transfer_from_snapshot(Stream& stream, Transfer transfer) {
  auto* const copy = std::get_if<core::Copy>(&transfer.command);
  if (copy == nullptr) {
    return;
  }
  const auto [width, height, depth] = copy->extent;
  if (stream.is_clear() || width * height * depth > largest_staged_bytes) {
    stream.run(std::move(transfer.command), core::Wait::hidden);
  } else {
    stage(*copy);
    stream.submit(std::move(transfer.command));
  }
}

}  // namespace weft::cuda
