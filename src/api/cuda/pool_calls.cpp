// The entry points of the stream-ordered allocator.

#include "api/cuda/handle.hpp"
#include "api/cuda/pool.hpp"
#include "api/cuda/stream_ordered.hpp"

namespace weft::cuda {
namespace {

using Policy = core::Pool::Policy;
using Statistics = core::Pool::Statistics;

MemoryPool& pool_of(cudaMemPool_t handle) {
  auto& pool = unwrap<MemoryPool>(handle);
  pool.context().check();
  return pool;
}

Context& usable_context(int ordinal) {
  Context& context = context_of(ordinal);
  context.check();
  return context;
}

/// Null for any other attribute.
bool Policy::* reuse_policy(cudaMemPoolAttr attribute) {
  switch (attribute) {
    case cudaMemPoolReuseFollowEventDependencies:
      return &Policy::follows_waits;
    case cudaMemPoolReuseAllowOpportunistic:
      return &Policy::is_opportunistic;
    case cudaMemPoolReuseAllowInternalDependencies:
      return &Policy::adds_waits;
    default:
      return nullptr;
  }
}

std::uint64_t amount_of(core::Pool& pool, cudaMemPoolAttr attribute) {
  switch (attribute) {
    case cudaMemPoolAttrReleaseThreshold:
      return pool.policy().release_threshold;
    case cudaMemPoolAttrReservedMemCurrent:
      return pool.statistics().reserved.now;
    case cudaMemPoolAttrReservedMemHigh:
      return pool.statistics().reserved.peak;
    case cudaMemPoolAttrUsedMemCurrent:
      return pool.statistics().used.now;
    case cudaMemPoolAttrUsedMemHigh:
      return pool.statistics().used.peak;
    default:
      refuse(cudaErrorInvalidValue, "{} is not an attribute of a pool",
             static_cast<int>(attribute));
  }
}

cudaError_t refuse_sharing(const char* entry) {
  return boundary(entry, [] {
    refuse(cudaErrorNotSupported,
           "sharing a pool with other processes is not supported. cudaIpcGetMemHandle shares "
           "memory from cudaMalloc");
  });
}

}  // namespace
}  // namespace weft::cuda

using namespace weft;
using namespace weft::cuda;

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t handle) {
  return boundary(__func__, [&] {
    void*& made = out(pointer, "the place for the pointer");
    made = nullptr;
    Stream& stream = stream_of(handle);
    made = MemoryPool::current_of(stream.context()).allocate(bytes, stream);
  });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return boundary(__func__, [&] {
    void*& made = out(pointer, "the place for the pointer");
    made = nullptr;
    made = pool_of(pool).allocate(bytes, stream_of(stream));
  });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return boundary(__func__, [&] { free_async(pointer, stream_of(stream)); });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return boundary(__func__, [&] {
    out(pool, "the place for the pool") = MemoryPool::default_of(usable_context(device)).handle();
  });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return boundary(__func__, [&] {
    out(pool, "the place for the pool") = MemoryPool::current_of(usable_context(device)).handle();
  });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t handle) {
  return boundary(__func__, [&] {
    const Context& context = context_of(device);
    MemoryPool& pool = pool_of(handle);
    require(&pool.context() == &context, cudaErrorInvalidValue, "the pool is of device {}",
            pool.context().ordinal());
    pool.make_current();
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return boundary(__func__, [&] {
    cudaMemPool_t& made = out(pool, "the place for the pool");
    current_context();
    made = MemoryPool::create(out(properties, "properties")).handle();
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return boundary(__func__, [&] { pool_of(pool).destroy(); });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes) {
  return boundary(__func__, [&] { pool_of(pool).core().trim_to(bytes); });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
  return boundary(__func__, [&] {
    core::Pool& pool = pool_of(handle).core();
    if (const auto field = reuse_policy(attribute)) {
      out(static_cast<int*>(value), "value") = pool.policy().*field ? 1 : 0;
    } else {
      out(static_cast<std::uint64_t*>(value), "value") = amount_of(pool, attribute);
    }
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
  return boundary(__func__, [&] {
    core::Pool& pool = pool_of(handle).core();
    Policy policy = pool.policy();
    if (const auto field = reuse_policy(attribute)) {
      policy.*field = out(static_cast<int*>(value), "value") != 0;
      pool.set_policy(policy);
      return;
    }
    const std::uint64_t amount = out(static_cast<std::uint64_t*>(value), "value");
    if (attribute == cudaMemPoolAttrReleaseThreshold) {
      policy.release_threshold = amount;
      pool.set_policy(policy);
      return;
    }
    require(
        (attribute == cudaMemPoolAttrReservedMemHigh || attribute == cudaMemPoolAttrUsedMemHigh) &&
            amount == 0,
        cudaErrorInvalidValue,
        "of the statistics, only a high watermark can be set, and only to 0");
    pool.reset_peak(attribute == cudaMemPoolAttrUsedMemHigh ? &Statistics::used
                                                            : &Statistics::reserved);
  });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool,
                                 cudaMemLocation* location) {
  return boundary(__func__, [&] {
    out(flags, "flags") = pool_of(pool).access_of(context_for(out(location, "location")));
  });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t handle, const cudaMemAccessDesc* accesses,
                                 size_t count) {
  return boundary(__func__, [&] {
    MemoryPool& pool = pool_of(handle);
    for (const auto& [location, flags] : check_accesses(accesses, count, pool.context())) {
      Context& peer = context_for(location);
      if (peer.gpu() != nullptr && &peer != &pool.context() &&
          flags != cudaMemAccessFlagsProtNone) {
        peer.gpu()->set_reach(pool.context().device(), true);  // A GPU's pool is its plain memory.
      }
      pool.access_of(peer) = flags;
    }
  });
}

cudaError_t cudaMemPoolExportToShareableHandle(void* /*handle*/, cudaMemPool_t /*pool*/,
                                               cudaMemAllocationHandleType /*type*/,
                                               unsigned /*flags*/) {
  return refuse_sharing(__func__);
}

cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t* /*pool*/, void* /*handle*/,
                                                 cudaMemAllocationHandleType /*type*/,
                                                 unsigned /*flags*/) {
  return refuse_sharing(__func__);
}

cudaError_t cudaMemPoolExportPointer(cudaMemPoolPtrExportData* /*data*/, void* /*pointer*/) {
  return refuse_sharing(__func__);
}

cudaError_t cudaMemPoolImportPointer(void** /*pointer*/, cudaMemPool_t /*pool*/,
                                     cudaMemPoolPtrExportData* /*data*/) {
  return refuse_sharing(__func__);
}
