#pragma once

#include <cstddef>
#include <memory>

#include "api/opencl/queue.hpp"
#include "core/address_table.hpp"
#include "core/allocation.hpp"

/// Memory that is known by its address. Shared virtual memory and Intel's unified shared memory are
/// two ways to ask for the same thing, so either's calls take the other's pointers.
namespace weft::opencl {

cl_device_svm_capabilities svm_abilities_of(core::Device& device);
/// `query` names one of the five kinds of memory.
cl_bitfield usm_abilities_of(core::Device& device, cl_device_info query);

struct PointerRequest {
  core::Block::Kind kind = core::Block::Kind::managed;  ///< Or device, or pinned.
  cl_device_id device = nullptr;                        ///< Null if it is for all of the context's.
  std::size_t size = 0;
  std::size_t alignment = 0;  ///< 0 stands for that of the widest type.
  cl_bitfield usm_flags = 0;
};

struct Allocation final : core::Block {
  Allocation(Ref<Context> context, const PointerRequest& request, Kind kind, core::Device& device,
             core::Allocation storage)
      : Block(kind, storage.get(), request.size, &device),
        context(std::move(context)),
        request(request),
        storage(std::move(storage)) {}

  [[nodiscard]] bool outlasts_resets() const override { return true; }

  Ref<Context> context;
  PointerRequest request;
  core::Allocation storage;
};

/// In these two, `call` is a literal.
void* allocate_pointer(Ref<Context> context, const PointerRequest& request, const char* call);
/// The storage lasts until the commands that are in flight have ended.
void free_pointer(const Context& context, void* pointer, const char* call);

/// Null unless that context has allocated the memory.
std::shared_ptr<Allocation> find_allocation(const Context& context, const void* pointer);

/// Refuses a range that leaves its allocation, or that the queue's device cannot copy. Returns that
/// allocation, in whichever language it was made, or null for the host's own memory.
std::shared_ptr<core::Block> require_in_reach(const Queue& queue, const void* start,
                                              std::size_t size, const char* role);

/// Brings a range nearer to the queue's device, or to the host. A size of 0 means its allocation.
core::Command migrate_memory(const Queue& queue, const void* start, std::size_t size,
                             cl_mem_migration_flags flags);

}  // namespace weft::opencl
