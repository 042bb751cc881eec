#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "api/cuda/stream.hpp"
#include "core/address_table.hpp"
#include "core/pool.hpp"

/// The stream-ordered allocator. Only a pool's slabs are in the address table, so allocating and
/// freeing touch nothing but the pool. All of this is thread-safe.
namespace weft::cuda {

class MemoryPool : public std::enable_shared_from_this<MemoryPool> {
 public:
  using Handle = cudaMemPool_t;
  static constexpr const char* noun = "memory pool";
  static constexpr cudaError_t invalid = cudaErrorInvalidValue;

  static MemoryPool& create(const cudaMemPoolProps& properties);
  static MemoryPool& default_of(const Context& context);
  /// The one that cudaMallocAsync uses.
  static MemoryPool& current_of(const Context& context);

  MemoryPool(Context& context, const cudaMemPoolProps& properties);

  [[nodiscard]] Handle handle() const { return handle_; }
  [[nodiscard]] Context& context() const { return context_; }
  [[nodiscard]] core::Pool& core() { return pool_; }

  void make_current();
  /// Ends the handle. The pool stays until all its memory is free.
  void destroy();

  /// Adds an allocation node if the stream is capturing.
  void* allocate(std::size_t bytes, Stream& stream);

  /// It is only recorded, as CPU devices cannot be kept out of each other's memory.
  [[nodiscard]] std::atomic<cudaMemAccessFlags>& access_of(const Context& context) {
    return access_[context.ordinal()];
  }

 private:
  void* add_allocation_node(std::size_t bytes, Stream& stream);

  Context& context_;
  cudaMemPoolProps properties_;
  Handle handle_ = nullptr;
  std::vector<std::atomic<cudaMemAccessFlags>> access_;
  core::Pool pool_;
};

/// Frees any device memory in the order of `stream`, or adds a free node if that is capturing.
void free_async(void* pointer, Stream& stream);
/// For cudaFree. False if the address is not a pool's or a graph's.
bool free_if_stream_ordered(void* pointer);

/// For when the application has waited for a stream, an event or a device.
void settle_pools();
/// For when memory is short: gives back all that the device's pools do not need.
void trim_pools(const Context& context);

}  // namespace weft::cuda
