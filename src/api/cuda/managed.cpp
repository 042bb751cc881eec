// Managed memory. Prefetches and advice are checked, kept to be read back, and passed on to a GPU.
// The host and CPU devices share the memory as it is.

#include <algorithm>
#include <map>
#include <set>

#include "api/cuda/memory.hpp"
#include "api/cuda/stream.hpp"

namespace weft::cuda {
namespace {

using Location = std::pair<cudaMemLocationType, int>;
constexpr Location nowhere{cudaMemLocationTypeInvalid, cudaInvalidDeviceId};

struct Advice {
  bool is_read_mostly = false;
  Location preferred = nowhere;
  Location last_prefetch = nowhere;
  std::set<int> accessed_by;
};

class ManagedBlock final : public core::Block {
 public:
  ManagedBlock(void* start, std::size_t bytes, core::Device* device, core::Allocation storage)
      : Block(Kind::managed, start, bytes, device), storage_(std::move(storage)) {}

  void pin_if_adopted(core::Accelerator& gpu) {
    const std::scoped_lock hold(mutex_);
    if (!storage_ && size != 0) {
      storage_ = gpu.pin({start, size}, false);
    }
  }

  /// Calls `visit` with the advice for each part of a range, which is widened to whole pages.
  template <class Visit>
  void for_each_part(const void* pointer, std::size_t bytes, Visit visit) {
    const std::uintptr_t page = core::page_bytes();
    const auto first = reinterpret_cast<std::uintptr_t>(pointer);
    const std::scoped_lock hold(mutex_);
    const auto end = split_at((first + bytes + page - 1) / page);
    for (auto part = split_at(first / page); part != end; ++part) {
      visit(part->second);
    }
  }

 private:
  using Parts = std::map<std::uintptr_t, Advice>;

  Parts::iterator split_at(std::uintptr_t page) {
    const auto next = parts_.upper_bound(page);
    return parts_.try_emplace(next, page,
                              next == parts_.begin() ? Advice{} : std::prev(next)->second);
  }

  core::Allocation storage_;
  std::mutex mutex_;
  Parts parts_;  ///< Each runs from the page that is its key to the next.
};

std::shared_ptr<core::Block> add_block(void* start, std::size_t bytes, core::Device* device,
                                       core::Allocation storage) {
  auto block = std::make_shared<ManagedBlock>(start, bytes, device, std::move(storage));
  core::AddressTable::instance().add(block);
  return block;
}

std::shared_ptr<ManagedBlock> managed_range(const void* pointer, std::size_t bytes) {
  current_context();
  auto block = std::dynamic_pointer_cast<ManagedBlock>(find_block(pointer));
  require(block != nullptr, cudaErrorInvalidValue, "{} is not managed memory", pointer);
  require(bytes != 0 && bytes <= block->bytes_from(pointer), cudaErrorInvalidValue,
          "the range has {} bytes, and its allocation has {} from there", bytes,
          block->bytes_from(pointer));
  return block;
}

cudaMemLocation location_of(int device) {
  return {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
}

Location checked(cudaMemLocation location) {
  switch (location.type) {
    case cudaMemLocationTypeDevice:
      return {location.type, context_of(location.id).ordinal()};
    case cudaMemLocationTypeHost:
      return {location.type, cudaCpuDeviceId};
    case cudaMemLocationTypeHostNuma:
      require(location.id >= 0, cudaErrorInvalidValue, "{} is not a NUMA node", location.id);
      return {location.type, location.id};
    case cudaMemLocationTypeHostNumaCurrent:
      return {cudaMemLocationTypeHostNuma, 0};
    default:
      refuse(cudaErrorInvalidValue, "{} is not a type of location",
             static_cast<int>(location.type));
  }
}

int device_of(Location location) {
  return location.first == cudaMemLocationTypeHostNuma ? cudaCpuDeviceId : location.second;
}

core::Place place_of(cudaMemLocation location) {
  return location.type == cudaMemLocationTypeDevice ? context_of(location.id).device().place()
                                                    : core::host;
}

void prefetch(const void* pointer, std::size_t bytes, cudaMemLocation location,
              cudaStream_t handle) {
  Stream& stream = stream_of(handle);
  const Location target = checked(location);
  managed_range(pointer, bytes)->for_each_part(pointer, bytes, [&](Advice& part) {
    part.last_prefetch = target;
  });
  if (stream.context().gpu() != nullptr) {
    stream.submit(
        core::Prefetch{{static_cast<const std::byte*>(pointer), bytes}, place_of(location)});
  } else {
    stream.submit(core::Marker{});
  }
}

/// CUDA numbers each kind of advice from 1, followed by its withdrawal.
void pass_on(std::span<const std::byte> range, cudaMemoryAdvise advice, cudaMemLocation location) {
  if (core::Accelerator* const gpu = current_context().gpu()) {
    const bool names_place =
        advice > cudaMemAdviseUnsetReadMostly && advice != cudaMemAdviseUnsetPreferredLocation;
    gpu->advise(range, static_cast<core::Accelerator::Advice>((advice - 1) / 2), advice % 2 == 1,
                names_place ? place_of(location) : core::host);
  }
}

void advise(const void* pointer, std::size_t bytes, cudaMemoryAdvise advice,
            cudaMemLocation location) {
  managed_range(pointer, bytes)->for_each_part(pointer, bytes, [&](Advice& part) {
    switch (advice) {
      case cudaMemAdviseSetReadMostly:
      case cudaMemAdviseUnsetReadMostly:
        part.is_read_mostly = advice == cudaMemAdviseSetReadMostly;
        break;
      case cudaMemAdviseSetPreferredLocation:
        part.preferred = checked(location);
        break;
      case cudaMemAdviseUnsetPreferredLocation:
        part.preferred = nowhere;
        break;
      case cudaMemAdviseSetAccessedBy:
        part.accessed_by.insert(device_of(checked(location)));
        break;
      case cudaMemAdviseUnsetAccessedBy:
        part.accessed_by.erase(device_of(checked(location)));
        break;
      default:
        refuse(cudaErrorInvalidValue, "{} is not a kind of advice", static_cast<int>(advice));
    }
  });
  pass_on({static_cast<const std::byte*>(pointer), bytes}, advice, location);
}

/// What holds for every page of a range.
Advice common_advice(const void* pointer, std::size_t bytes) {
  std::optional<Advice> common;
  managed_range(pointer, bytes)->for_each_part(pointer, bytes, [&](const Advice& part) {
    if (!common) {
      common = part;
    }
    common->is_read_mostly &= part.is_read_mostly;
    common->preferred = common->preferred == part.preferred ? part.preferred : nowhere;
    common->last_prefetch =
        common->last_prefetch == part.last_prefetch ? part.last_prefetch : nowhere;
    std::erase_if(common->accessed_by, [&](int id) { return !part.accessed_by.contains(id); });
  });
  return *common;
}

int single_attribute(const Advice& advice, cudaMemRangeAttribute attribute) {
  switch (attribute) {
    case cudaMemRangeAttributeReadMostly:
      return advice.is_read_mostly ? 1 : 0;
    case cudaMemRangeAttributePreferredLocation:
      return device_of(advice.preferred);
    case cudaMemRangeAttributePreferredLocationType:
      return advice.preferred.first;
    case cudaMemRangeAttributePreferredLocationId:
      return advice.preferred.second;
    case cudaMemRangeAttributeLastPrefetchLocation:
      return device_of(advice.last_prefetch);
    case cudaMemRangeAttributeLastPrefetchLocationType:
      return advice.last_prefetch.first;
    case cudaMemRangeAttributeLastPrefetchLocationId:
      return advice.last_prefetch.second;
    default:
      refuse(cudaErrorInvalidValue, "{} is not an attribute of a range",
             static_cast<int>(attribute));
  }
}

void write_attribute(const Advice& advice, cudaMemRangeAttribute attribute, void* data,
                     std::size_t bytes) {
  const bool is_list = attribute == cudaMemRangeAttributeAccessedBy;
  require(is_list ? bytes != 0 && bytes % sizeof(int) == 0 : bytes == sizeof(int),
          cudaErrorInvalidValue, "the attribute cannot be given in {} bytes", bytes);
  const std::span answer(&out(static_cast<int*>(data), "data"), bytes / sizeof(int));
  if (is_list) {
    std::ranges::fill(answer, cudaInvalidDeviceId);
    std::copy_n(advice.accessed_by.begin(), std::min(answer.size(), advice.accessed_by.size()),
                answer.begin());
  } else {
    answer[0] = single_attribute(advice, attribute);
  }
}

}  // namespace

std::shared_ptr<core::Block> allocate_managed(std::size_t bytes, core::Device* device) {
  core::Accelerator* const gpu = selected_context().gpu();
  const auto kind = device != nullptr ? check::Storage::managed : check::Storage::variable;
  core::Allocation storage = gpu != nullptr ? gpu->allocate_managed(std::max<std::size_t>(bytes, 1))
                                            : allocate_for_host(bytes, kind, "cudaMallocManaged");
  std::byte* const start = storage.get();
  return add_block(start, bytes, device, std::move(storage));
}

std::shared_ptr<core::Block> adopt_as_managed(void* start, std::size_t bytes) {
  // Each file that uses an inline variable brings the same one.
  auto known = std::dynamic_pointer_cast<ManagedBlock>(find_block(start));
  return known && known->start == start ? known : add_block(start, bytes, nullptr, nullptr);
}

void pin_if_adopted(core::Block& managed, core::Accelerator& gpu) {
  static_cast<ManagedBlock&>(managed).pin_if_adopted(gpu);
}

}  // namespace weft::cuda

using namespace weft;
using namespace weft::cuda;

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  return boundary(__func__, [&] {
    void*& made = out(pointer, "the place for the pointer");
    const Context& context = current_context();
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost, cudaErrorInvalidValue,
            "the flags must be cudaMemAttachGlobal or cudaMemAttachHost");
    refuse_if_unsafe_to("allocate managed memory");
    made = bytes != 0 ? allocate_managed(bytes, &context.device())->start : nullptr;
  });
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int device,
                                 cudaStream_t stream) {
  return boundary(__func__, [&] { prefetch(pointer, bytes, location_of(device), stream); });
}

cudaError_t cudaMemPrefetchAsync_v2(const void* pointer, size_t bytes, cudaMemLocation location,
                                    unsigned flags, cudaStream_t stream) {
  return boundary(__func__, [&] {
    require_flags(flags, 0);
    prefetch(pointer, bytes, location, stream);
  });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice, int device) {
  return boundary(__func__, [&] { advise(pointer, bytes, advice, location_of(device)); });
}

cudaError_t cudaMemAdvise_v2(const void* pointer, size_t bytes, cudaMemoryAdvise advice,
                             cudaMemLocation location) {
  return boundary(__func__, [&] { advise(pointer, bytes, advice, location); });
}

cudaError_t cudaMemRangeGetAttribute(void* data, size_t data_size, cudaMemRangeAttribute attribute,
                                     const void* pointer, size_t bytes) {
  return boundary(__func__, [&] {
    write_attribute(common_advice(pointer, bytes), attribute, data, data_size);
  });
}

cudaError_t cudaMemRangeGetAttributes(void** data, size_t* data_sizes,
                                      cudaMemRangeAttribute* attributes, size_t count,
                                      const void* pointer, size_t bytes) {
  return boundary(__func__, [&] {
    require(data != nullptr && data_sizes != nullptr && attributes != nullptr && count != 0,
            cudaErrorInvalidValue, "a list is null or empty");
    const Advice advice = common_advice(pointer, bytes);
    for (size_t index = 0; index < count; ++index) {
      write_attribute(advice, attributes[index], data[index], data_sizes[index]);
    }
  });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t handle, void* pointer, size_t bytes,
                                     unsigned flags) {
  return boundary(__func__, [&] {
    Stream& stream = stream_of(handle);
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
                (flags == cudaMemAttachSingle && !stream.options().is_legacy),
            cudaErrorInvalidValue, "memory cannot be attached to this stream with the flags {:#x}",
            flags);
    const std::shared_ptr<ManagedBlock> block = managed_range(pointer, 1);
    require(block->start == pointer && (bytes == 0 || bytes == block->size), cudaErrorInvalidValue,
            "only a whole allocation can be attached");
    stream.submit(core::Marker{});
  });
}
