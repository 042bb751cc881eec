#include "api/cuda/pool.hpp"

#include <algorithm>

#include "api/cuda/graph_memory.hpp"
#include "api/cuda/handle.hpp"
#include "api/cuda/memory.hpp"
#include "api/cuda/stream_ordered.hpp"
#include "base/error.hpp"
#include "core/memory_tools.hpp"

namespace weft::cuda {
namespace {

struct Slab final : core::Block {
  using Block::Block;

  [[nodiscard]] std::optional<std::span<std::byte>> part_at(const void* address) const override {
    const std::shared_ptr<MemoryPool> owner = pool.lock();
    return owner ? std::optional(owner->core().find(address)) : std::nullopt;
  }

  core::Allocation storage;
  std::weak_ptr<MemoryPool> pool;
};

/// `weft check` and other tools need each allocation apart from the rest. So the program gets one
/// of these, and the pool's own part, which is never touched, only keeps the accounts.
struct StandIn final : core::Block {
  StandIn(core::Allocation memory, std::size_t bytes, MemoryPool& pool, const void* part)
      : Block(Kind::pooled, memory.get(), bytes, &pool.context().device()),
        storage(std::move(memory)),
        pool(pool.weak_from_this()),
        part(part) {}

  core::Allocation storage;
  std::weak_ptr<MemoryPool> pool;
  const void* part;
};

void* stand_in_for(const void* part, std::size_t bytes, MemoryPool& pool) try {
  constexpr std::size_t alignment = core::Pool::alignment;
  const auto block = std::make_shared<StandIn>(
      check::is_on() ? check::allocate(check::Storage::device, bytes, "cudaMallocAsync", alignment)
                     : core::allocate_for_memory_tool(bytes, alignment),
      bytes, pool, part);
  core::AddressTable::instance().add(block);
  return block->start;
} catch (...) {
  pool.core().free(part);
  throw;
}

class DeviceSource final : public core::Pool::Source {
 public:
  DeviceSource(Context& context, MemoryPool& pool) : context_(context), pool_(pool) {}

  core::Allocation reserve(std::size_t bytes) override {
    core::Allocation storage = reserve_device_addresses(context_, bytes + core::Pool::granule);
    const auto slab = std::make_shared<Slab>(core::Block::Kind::pooled,
                                             aligned_up(storage.get(), core::Pool::granule), bytes,
                                             &context_.device());
    slab->storage = std::move(storage);
    slab->pool = pool_.weak_from_this();
    core::AddressTable::instance().add(slab);
    return {slab->start, [slab](std::byte*) { core::AddressTable::instance().remove(*slab); }};
  }

  bool commit(std::span<std::byte> part) override { return context_.charge(part.size()); }

  void decommit(std::span<std::byte> part) override {
    discard_pages(context_, part);
    context_.refund(part.size());
  }

 private:
  Context& context_;
  MemoryPool& pool_;
};

/// Every pool that has a handle or memory.
struct Pools {
  struct Entry {
    std::shared_ptr<MemoryPool> pool;
    bool is_destroyed = false;
  };

  struct OfDevice {
    std::atomic<MemoryPool*> standard = nullptr;
    std::atomic<MemoryPool*> current = nullptr;  ///< Null for the standard one.
  };

  static Pools& instance() {
    static auto* const pools = new Pools;
    return *pools;
  }

  void forget(const Context& context) {
    const std::scoped_lock hold(mutex);
    by_ordinal[context.ordinal()].standard = by_ordinal[context.ordinal()].current = nullptr;
    withdraw_if<MemoryPool>([&](const MemoryPool& pool) { return &pool.context() == &context; });
    std::erase_if(all, [&](const Entry& entry) { return &entry.pool->context() == &context; });
  }

  std::atomic<bool> has_any = false;
  std::vector<OfDevice> by_ordinal{contexts().size()};
  std::mutex standard_mutex;
  std::mutex mutex;
  std::vector<Entry> all;
};

std::shared_ptr<MemoryPool> pool_of(const core::Block* block) {
  const auto* const slab = dynamic_cast<const Slab*>(block);
  return slab != nullptr ? slab->pool.lock() : nullptr;
}

void free_stand_in(const std::shared_ptr<StandIn>& block, void* pointer, Stream* stream,
                   core::Queue::Position when) {
  require(block->start == pointer && core::AddressTable::instance().remove(*block),
          cudaErrorInvalidValue, "{} is not the start of an allocation", pointer);
  if (const std::shared_ptr<MemoryPool> pool = block->pool.lock()) {
    pool->core().free(block->part, std::move(when));
  }
  if (stream != nullptr) {
    stream->submit(freeing(pointer, block));
  }
}

/// False if the address is not in a pool. With no stream, it is freed at once.
bool free_in_any_pool(void* pointer, Stream* stream, core::Queue::Position when) {
  const std::shared_ptr<core::Block> block = core::AddressTable::instance().find(pointer);
  if (const auto stand_in = std::dynamic_pointer_cast<StandIn>(block)) {
    free_stand_in(stand_in, pointer, stream, std::move(when));
    return true;
  }
  const std::shared_ptr<MemoryPool> pool = pool_of(block.get());
  require(!pool || pool->core().free(pointer, std::move(when)), cudaErrorInvalidValue,
          "{} has been freed already, or is not the start of an allocation", pointer);
  return pool != nullptr;
}

void free_plain_memory(void* pointer, Stream& stream) {
  const std::shared_ptr<core::Block> block = find_block(pointer);
  require(block && block->kind == core::Block::Kind::device && block->start == pointer &&
              core::AddressTable::instance().remove(*block),
          cudaErrorInvalidValue, "{} is not the start of an allocation of device memory", pointer);
  stream.submit(freeing(pointer, block));
}

}  // namespace

MemoryPool::MemoryPool(Context& context, const cudaMemPoolProps& properties)
    : context_(context),
      properties_(properties),
      access_(contexts().size()),
      pool_(std::make_unique<DeviceSource>(context, *this),
            std::min<std::uint64_t>(properties.maxSize != 0 ? properties.maxSize : SIZE_MAX,
                                    context.total_bytes())) {
  access_of(context) = cudaMemAccessFlagsProtReadWrite;
}

MemoryPool& MemoryPool::create(const cudaMemPoolProps& properties) {
  Context& context = context_for(properties);
  require(properties.handleTypes == cudaMemHandleTypeNone, cudaErrorNotSupported,
          "sharing a pool with other processes is not supported. cudaIpcGetMemHandle shares memory "
          "from cudaMalloc");
  Pools& pools = Pools::instance();
  [[maybe_unused]] static const bool ends_at_reset =
      at_every_reset([](Context& reset) { Pools::instance().forget(reset); });
  const auto pool = std::make_shared<MemoryPool>(context, properties);
  pool->handle_ = publish(pool);
  const std::scoped_lock hold(pools.mutex);
  pools.all.push_back({pool});
  pools.has_any = true;
  return *pool;
}

MemoryPool& MemoryPool::default_of(const Context& context) {
  std::atomic<MemoryPool*>& standard = Pools::instance().by_ordinal[context.ordinal()].standard;
  if (standard == nullptr) {
    const std::scoped_lock hold(Pools::instance().standard_mutex);
    if (standard == nullptr) {
      standard = &create({.allocType = cudaMemAllocationTypePinned,
                          .location = {cudaMemLocationTypeDevice, context.ordinal()}});
    }
  }
  return *standard;
}

MemoryPool& MemoryPool::current_of(const Context& context) {
  MemoryPool* const current = Pools::instance().by_ordinal[context.ordinal()].current;
  return current != nullptr ? *current : default_of(context);
}

void MemoryPool::make_current() { Pools::instance().by_ordinal[context_.ordinal()].current = this; }

void MemoryPool::destroy() {
  Pools& pools = Pools::instance();
  Pools::OfDevice& device = pools.by_ordinal[context_.ordinal()];
  require(this != device.standard, cudaErrorInvalidValue,
          "a device's default pool cannot be destroyed");
  const std::shared_ptr<MemoryPool> self = withdraw<MemoryPool>(handle_);
  MemoryPool* expected = this;
  device.current.compare_exchange_strong(expected, nullptr);
  pool_.set_policy({.release_threshold = 0});
  pool_.settle();
  const std::scoped_lock hold(pools.mutex);
  const auto entry = std::ranges::find(pools.all, self, &Pools::Entry::pool);
  entry->is_destroyed = true;
  if (pool_.statistics().reserved.now == 0) {
    pools.all.erase(entry);
  }
}

void* MemoryPool::allocate(std::size_t bytes, Stream& stream) {
  if (bytes == 0) {
    return nullptr;
  }
  if (stream.capture().is_active()) {
    return add_allocation_node(bytes, stream);
  }
  core::Queue& queue = stream.queue_in_order();
  core::Pool::Grant grant;
  try {
    grant = pool_.allocate(bytes, queue);
  } catch (const Error&) {
    trim_pools(context_);
    trim_graph_memory(context_);
    grant = pool_.allocate(bytes, queue);
  }
  if (grant.after) {
    stream.submit(core::Marker{}, std::array<core::Event*, 1>{grant.after.get()});
  }
  if ((check::is_on() || core::has_memory_tool()) && context_.gpu() == nullptr) [[unlikely]] {
    return stand_in_for(grant.address, bytes, *this);
  }
  return grant.address;
}

void* MemoryPool::add_allocation_node(std::size_t bytes, Stream& stream) {
  std::vector<cudaMemAccessDesc> accesses;
  for (const std::unique_ptr<Context>& peer : contexts()) {
    if (peer.get() != &context_ && access_of(*peer) != cudaMemAccessFlagsProtNone) {
      accesses.push_back({{cudaMemLocationTypeDevice, peer->ordinal()}, access_of(*peer)});
    }
  }
  const cudaMemAllocNodeParamsV2 request{properties_, accesses.data(), accesses.size(), bytes};
  return stream.capture().add({.type = cudaGraphNodeTypeMemAlloc, .alloc = request}).alloc.dptr;
}

void free_async(void* pointer, Stream& stream) {
  if (pointer == nullptr) {
    return;
  }
  if (stream.capture().is_active()) {
    stream.capture().add({.type = cudaGraphNodeTypeMemFree, .free = {pointer}});
    return;
  }
  // The likeliest pool is tried first, which saves the look in the address table.
  const core::Queue::Position when = stream.queue_in_order().position();
  watch_free(pointer, "cudaFreeAsync", [&] {
    if (!MemoryPool::current_of(stream.context()).core().free(pointer, when) &&
        !free_in_any_pool(pointer, &stream, when) && !free_graph_memory(pointer, &stream)) {
      free_plain_memory(pointer, stream);
    }
  });
}

bool free_if_stream_ordered(void* pointer) {
  return free_in_any_pool(pointer, nullptr, {}) || free_graph_memory(pointer, nullptr);
}

void settle_pools() {
  Pools& pools = Pools::instance();
  if (!pools.has_any.load(std::memory_order_relaxed)) {
    return;
  }
  const std::scoped_lock hold(pools.mutex);
  for (const Pools::Entry& entry : pools.all) {
    entry.pool->core().settle();
  }
  std::erase_if(pools.all, [](const Pools::Entry& entry) {
    return entry.is_destroyed && entry.pool->core().statistics().reserved.now == 0;
  });
}

void trim_pools(const Context& context) {
  Pools& pools = Pools::instance();
  const std::scoped_lock hold(pools.mutex);
  for (const Pools::Entry& entry : pools.all) {
    if (&entry.pool->context() == &context) {
      entry.pool->core().trim_to(0);
    }
  }
}

}  // namespace weft::cuda
