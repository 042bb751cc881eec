// The entry points that say what a pointer is.

#include <cstring>
#include <span>

#include "api/cuda/driver/driver_context.hpp"
#include "api/cuda/driver/entry.hpp"
#include "api/cuda/memory.hpp"
#include "api/cuda/virtual_memory.hpp"

namespace weft::cuda::driver {
namespace {

using Kind = core::Block::Kind;

/// All is zero for an address that CUDA does not know.
struct Facts {
  bool is_known = false;
  CUcontext context = nullptr;
  int device = CU_DEVICE_INVALID;
  unsigned type = 0;
  void* on_device = nullptr;
  void* on_host = nullptr;
  bool is_managed = false;
  bool can_be_shared = false;
  unsigned access = CU_MEM_ACCESS_FLAGS_PROT_NONE;
  unsigned handle_types = CU_MEM_HANDLE_TYPE_NONE;
  std::span<std::byte> range;  ///< For a mapping, its whole reservation.
  std::span<std::byte> mapping;
  std::uint64_t mapping_id = 0;
};

Facts facts_of(void* pointer) {
  if (const std::optional<MappingFacts> mapped = describe_mapping(pointer)) {
    return {.is_known = true,
            .device = mapped->properties.location.id,
            .type = CU_MEMORYTYPE_DEVICE,
            .on_device = pointer,
            .access = mapped->access[selected_context().ordinal()],
            .handle_types = mapped->properties.requestedHandleTypes,
            .range = mapped->reservation,
            .mapping = mapped->mapping,
            .mapping_id = mapped->id};
  }
  const std::shared_ptr<core::Block> block = find_block(pointer);
  if (!block) {
    return {};
  }
  const Context& device =
      block->device != nullptr ? context_of(*block->device) : selected_context();
  const bool is_managed = block->kind == Kind::managed;
  return {.is_known = true,
          .context = block->kind == Kind::pooled ? nullptr : owner_of(block->start, device),
          .device = device.ordinal(),
          .type = block->is_host_memory() ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE,
          .on_device = pointer,
          .on_host = block->is_host_memory() || is_managed ? pointer : nullptr,
          .is_managed = is_managed,
          .can_be_shared = block->kind == Kind::device,
          .access = CU_MEM_ACCESS_FLAGS_PROT_READWRITE,
          .range = {block->start, block->size},
          .mapping = {block->start, block->size}};
}

Facts known_facts_of(CUdeviceptr address, cudaError_t code) {
  const Facts facts = facts_of(pointer_of(address));
  require(facts.is_known, code, "CUDA has neither allocated nor registered {}",
          pointer_of(address));
  return facts;
}

/// A pool's allocations go by the slab that they are cut from.
std::uint64_t id_of(const Facts& facts) {
  if (!facts.is_known || facts.mapping_id != 0) {
    return facts.mapping_id;
  }
  const auto whole = [](const void* key) -> std::shared_ptr<void> {
    return core::AddressTable::instance().find(key);
  };
  return serial_of(facts.range.data(), {whole});
}

void write(void* place, CUpointer_attribute attribute, const Facts& facts) {
  require(place != nullptr, cudaErrorInvalidValue, "the place for the answer is null");
  const auto answer = [&](auto value) {
    std::memcpy(place, static_cast<const void*>(&value),
                sizeof value);  // NOLINT(bugprone-sizeof-*)
  };
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT:
      return answer(facts.context);
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
      return answer(facts.type);
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
      return answer(facts.on_device);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
      return answer(facts.on_host);
    case CU_POINTER_ATTRIBUTE_BUFFER_ID:
    case CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID:
      return answer(id_of(facts));
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
      return answer(unsigned{facts.is_managed});
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
      return answer(facts.device);
    case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
      return answer(unsigned{facts.can_be_shared});
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
      return answer(facts.range.data());
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
      return answer(facts.range.size());
    case CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR:
      return answer(facts.mapping.data());
    case CU_POINTER_ATTRIBUTE_MAPPING_SIZE:
      return answer(facts.mapping.size());
    case CU_POINTER_ATTRIBUTE_MAPPED:
      return answer(unsigned{facts.is_known});
    case CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES:
      return answer(facts.handle_types);
    case CU_POINTER_ATTRIBUTE_ACCESS_FLAGS:
      return answer(facts.access);
    case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS:
    case CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE:
    case CU_POINTER_ATTRIBUTE_IS_HW_DECOMPRESS_CAPABLE:
      return answer(0U);
    case CU_POINTER_ATTRIBUTE_P2P_TOKENS:
    case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE:
      refuse(cudaErrorNotSupported, "asking for a pointer's pool or tokens is not supported");
  }
  refuse(cudaErrorInvalidValue, "{} is not an attribute of a pointer", static_cast<int>(attribute));
}

}  // namespace
}  // namespace weft::cuda::driver

using namespace weft::cuda;
using namespace weft::cuda::driver;

// Programs ask this to learn whether a pointer is CUDA's at all, so "no" is only an answer.
CUresult cuPointerGetAttribute(void* value, CUpointer_attribute attribute, CUdeviceptr pointer) {
  return enter(__func__, Needs::init, [&] {
    const Facts facts = facts_of(pointer_of(pointer));
    if (!facts.is_known ||
        (attribute == CU_POINTER_ATTRIBUTE_HOST_POINTER && facts.on_host == nullptr)) {
      return cudaErrorInvalidValue;
    }
    write(value, attribute, facts);
    return cudaSuccess;
  });
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute* attributes, void** values,
                                CUdeviceptr pointer) {
  return enter(__func__, Needs::init, [&] {
    require(attributes != nullptr && values != nullptr, cudaErrorInvalidValue, "a list is null");
    const Facts facts = facts_of(pointer_of(pointer));
    for (unsigned index = 0; index < count; ++index) {
      write(values[index], attributes[index], facts);
    }
  });
}

CUresult cuPointerSetAttribute(const void* value, CUpointer_attribute attribute,
                               CUdeviceptr pointer) {
  return enter(__func__, Needs::init, [&] {
    known_facts_of(pointer, cudaErrorInvalidValue);
    require(attribute == CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, cudaErrorInvalidValue,
            "only CU_POINTER_ATTRIBUTE_SYNC_MEMOPS can be set");
    require(out(static_cast<const unsigned char*>(value), "the value") == 0, cudaErrorNotSupported,
            "CU_POINTER_ATTRIBUTE_SYNC_MEMOPS is not supported. Synchronise the stream instead");
  });
}

CUresult cuMemGetAddressRange_v2(CUdeviceptr* start, size_t* bytes, CUdeviceptr pointer) {
  return enter(__func__, Needs::context, [&] {
    const Facts facts = known_facts_of(pointer, cudaErrorSymbolNotFound);
    write_if_asked(start, address_of(facts.mapping.data()));
    write_if_asked(bytes, facts.mapping.size());
  });
}
