#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>

#include "api/cuda/context.hpp"
#include "core/address_table.hpp"
#include "core/check/guarded_memory.hpp"
#include "core/shared_pages.hpp"

namespace weft::cuda {

/// What cudaMalloc gives.
struct DeviceBlock final : core::Block {
  DeviceBlock(Context& context, core::Allocation allocation, std::size_t bytes)
      : Block(Kind::device, allocation.get(), bytes, &context.device()),
        storage(std::move(allocation)) {}

  const core::SharedPages* share() override;
  /// Nothing may write to the block while its pages are replaced, so this first calls `drain` for
  /// each device that could. Null if that returns false.
  const core::SharedPages* share_after(const std::function<bool(Context&)>& drain);

  core::Allocation storage;
  std::mutex export_mutex;
  std::optional<core::SharedPages> exported;
};

/// The block that holds `address`, or null.
std::shared_ptr<core::Block> find_block(const void* address);

/// A CPU's storage for pinned and managed blocks.
core::Allocation allocate_for_host(std::size_t bytes, check::Storage kind, const char* call);

/// Calls `free`, and tells `weft check` what comes of it.
void free_and_tell(void* pointer, const char* call, const std::function<void()>& free);

template <class Free>
void watch_free(void* pointer, const char* call, Free free) {
  if (check::is_on() && pointer != nullptr) {
    free_and_tell(pointer, call, free);
  } else {
    free();
  }
}

/// These add the block to the address table. A block with no device lasts as long as its program.
std::shared_ptr<core::Block> allocate_managed(std::size_t bytes, core::Device* device);
std::shared_ptr<core::Block> adopt_as_managed(void* start, std::size_t bytes);
/// Lets GPUs reach a managed block, if its memory is not theirs already.
void pin_if_adopted(core::Block& managed, core::Accelerator& gpu);

/// Waits for the block's device, as a GPU does, and takes the block out of the address table.
void release_block(const std::shared_ptr<core::Block>& block);

}  // namespace weft::cuda
