#include "core/pointer_memory.hpp"

#include "base/round_up.hpp"
#include "core/accelerator.hpp"
#include "core/check/guarded_memory.hpp"
#include "core/host_heap.hpp"
#include "image/cpu_abi.hpp"

namespace weft::core {
namespace {

using Kind = Block::Kind;

Allocation allocate(Kind kind, Device& device, std::size_t bytes) {
  Accelerator* const gpu = device.accelerator();
  if (gpu == nullptr && kind == Kind::device) {
    // Each block has its pages to itself, so that it can be shared in place.
    static auto* const heap = new HostHeap(HostHeap::Users::all, page_bytes());
    return heap->allocate(bytes);
  }
  if (gpu == nullptr || kind == Kind::device) {
    return device.allocate(bytes);
  }
  return kind == Kind::pinned ? gpu->allocate_pinned(bytes) : gpu->allocate_managed(bytes);
}

}  // namespace

Allocation allocate_for_pointers(Kind kind, Device& device, std::size_t bytes,
                                 std::size_t alignment, const char* call) {
  if (check::is_on()) {
    using check::Storage;
    const Storage storage = kind == Kind::pinned    ? Storage::pinned
                            : kind == Kind::managed ? Storage::managed
                                                    : Storage::device;
    return check::allocate(storage, bytes, call, alignment);
  }
  if (alignment <= image::memory_alignment) {
    return allocate(kind, device, bytes);
  }
  const std::shared_ptr<std::byte> whole = allocate(kind, device, bytes + alignment);
  const auto start = reinterpret_cast<std::uintptr_t>(whole.get());
  return {whole.get() + (round_up(start, alignment) - start),
          [kept = whole](std::byte*) mutable { kept.reset(); }};
}

}  // namespace weft::core
