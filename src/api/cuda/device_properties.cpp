// What a device says of itself.

#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstring>
#include <utility>

#include "api/cuda/architecture.hpp"
#include "api/cuda/array.hpp"
#include "api/cuda/context.hpp"
#include "core/device_uuid.hpp"

namespace weft::cuda {
namespace {

/// A kernel's clock() counts nanoseconds.
constexpr int clock_kilohertz = 1'000'000;
constexpr int multiprocessor_registers = 65536;

void describe_identity(const Context& context, cudaDeviceProp& device) {
  const std::string& model = context.device().description().model;
  (context.gpu() != nullptr ? model : "Weft " + model).copy(device.name, sizeof device.name - 1);
  std::memcpy(device.uuid.bytes, core::uuid_of(context.device()).data(), sizeof device.uuid);
}

void describe_execution(const Context& context, cudaDeviceProp& device) {
  const Architecture gpu = architecture(context);
  device.major = static_cast<int>(gpu.capability / 10);
  device.minor = static_cast<int>(gpu.capability % 10);
  device.clockRate = clock_kilohertz;
  device.multiProcessorCount = static_cast<int>(context.device().limits().compute_units);
  device.warpSize = warp_size;
  device.maxThreadsPerBlock = most_block_threads;
  std::ranges::copy(largest_block, device.maxThreadsDim);
  std::ranges::copy(largest_grid, device.maxGridSize);
  device.maxThreadsPerMultiProcessor = gpu.multiprocessor_threads;
  device.maxBlocksPerMultiProcessor = gpu.multiprocessor_blocks;
  device.regsPerBlock = device.regsPerMultiprocessor = multiprocessor_registers;
  device.sharedMemPerBlock = default_shared_bytes;
  device.sharedMemPerBlockOptin = most_shared_bytes(context);
  device.sharedMemPerMultiprocessor = gpu.multiprocessor_shared_bytes;
  device.reservedSharedMemPerBlock = gpu.reserved_shared_bytes;
  device.singleToDoublePrecisionPerfRatio = 2;
  device.asyncEngineCount = 2;
  device.deviceOverlap = device.concurrentKernels = device.streamPrioritiesSupported = 1;
  device.cooperativeLaunch = device.computePreemptionSupported = device.ipcEventSupported = 1;
}

void describe_memory(const Context& context, cudaDeviceProp& device) {
  device.totalGlobalMem = context.total_bytes();
  device.totalConstMem = std::size_t{64} << 10;
  device.memPitch = largest_pitch;
  device.l2CacheSize = static_cast<int>(
      std::min<std::uint64_t>(context.device().description().cache_bytes, INT_MAX));
  // Windows are hints, which a CPU's cache is free to ignore.
  device.persistingL2CacheMaxSize = device.l2CacheSize / 4 * 3;
  device.accessPolicyMaxWindowSize = 128 << 20;
  // Programs divide by these and round up to those, so they are nominal and not 0.
  device.memoryClockRate = 1'600'000;
  device.memoryBusWidth = 128;
  device.textureAlignment = device.surfaceAlignment = core::HostHeap::alignment;
  device.texturePitchAlignment = 32;

  device.globalL1CacheSupported = device.localL1CacheSupported = 1;
  device.unifiedAddressing = device.canMapHostMemory = device.hostNativeAtomicSupported = 1;
  device.managedMemory = device.concurrentManagedAccess = device.directManagedMemAccessFromHost = 1;
  device.hostRegisterSupported = device.hostRegisterReadOnlySupported = 1;
  device.canUseHostPointerForRegisteredMem = device.memoryPoolsSupported = 1;
}

void describe_textures(cudaDeviceProp& device) {
  using namespace texture_limits;
  const auto set = [](const auto& limits, auto&... fields) {
    (std::ranges::copy(limits, fields), ...);
  };
  device.maxTexture1D = device.maxSurface1D = row;
  device.maxTexture1DLinear = linear_texels;
  device.maxTextureCubemap = device.maxSurfaceCubemap = layered_side;
  set(std::array{row, rows}, device.maxTexture2D, device.maxTexture2DGather, device.maxSurface2D);
  set(std::array<int, 3>{row, rows, largest_pitch}, device.maxTexture2DLinear);
  set(std::array{solid_side, solid_side, solid_side}, device.maxTexture3D, device.maxTexture3DAlt,
      device.maxSurface3D);
  set(std::array{layered_side, layers}, device.maxTexture1DLayered, device.maxSurface1DLayered);
  set(std::array{layered_side, layered_side, layers}, device.maxTexture2DLayered,
      device.maxSurface2DLayered);
  set(std::array{layered_side, layers / 6 * 6}, device.maxTextureCubemapLayered,
      device.maxSurfaceCubemapLayered);
}

/// Replaces the nominal figures of a CPU.
void describe_hardware(const core::Accelerator::Properties& gpu, cudaDeviceProp& device) {
  const auto set = [](int& field, std::uint32_t value) { field = static_cast<int>(value); };
  set(device.pciDomainID, gpu.pci_address[0]);
  set(device.pciBusID, gpu.pci_address[1]);
  set(device.pciDeviceID, gpu.pci_address[2]);
  set(device.clockRate, gpu.clock_kilohertz);
  set(device.memoryClockRate, gpu.memory_kilohertz);
  set(device.memoryBusWidth, gpu.memory_bus_bits);
  set(device.regsPerMultiprocessor, gpu.unit_registers);
  set(device.asyncEngineCount, gpu.copy_engines);
  set(device.singleToDoublePrecisionPerfRatio, gpu.floats_per_double);
  device.ECCEnabled = gpu.corrects_errors ? 1 : 0;
  device.kernelExecTimeoutEnabled = gpu.has_watchdog ? 1 : 0;
  device.integrated = device.directManagedMemAccessFromHost = gpu.is_integrated ? 1 : 0;
  device.hostNativeAtomicSupported = gpu.has_host_atomics ? 1 : 0;
  device.concurrentManagedAccess = gpu.shares_managed_memory ? 1 : 0;
}

/// All but the identity. Programs ask for attributes before each launch, so those must cost little.
cudaDeviceProp numbers_of(const Context& context) {
  cudaDeviceProp device{};
  device.pciBusID = context.ordinal() + 1;
  describe_execution(context, device);
  describe_memory(context, device);
  describe_textures(device);
  if (context.gpu() != nullptr) {
    describe_hardware(context.gpu()->properties(), device);
  }
  return device;
}

// NOLINTNEXTLINE(readability-function-size): it is a list.
int attribute_of(const cudaDeviceProp& device, cudaDeviceAttr attribute) {
#define WEFT_FIELD(name, field) \
  case cudaDevAttr##name:       \
    return static_cast<int>(device.field)
  switch (attribute) {
    WEFT_FIELD(MaxThreadsPerBlock, maxThreadsPerBlock);
    WEFT_FIELD(MaxBlockDimX, maxThreadsDim[0]);
    WEFT_FIELD(MaxBlockDimY, maxThreadsDim[1]);
    WEFT_FIELD(MaxBlockDimZ, maxThreadsDim[2]);
    WEFT_FIELD(MaxGridDimX, maxGridSize[0]);
    WEFT_FIELD(MaxGridDimY, maxGridSize[1]);
    WEFT_FIELD(MaxGridDimZ, maxGridSize[2]);
    WEFT_FIELD(MaxSharedMemoryPerBlock, sharedMemPerBlock);
    WEFT_FIELD(TotalConstantMemory, totalConstMem);
    WEFT_FIELD(WarpSize, warpSize);
    WEFT_FIELD(MaxPitch, memPitch);
    WEFT_FIELD(MaxRegistersPerBlock, regsPerBlock);
    WEFT_FIELD(ClockRate, clockRate);
    WEFT_FIELD(TextureAlignment, textureAlignment);
    WEFT_FIELD(GpuOverlap, deviceOverlap);
    WEFT_FIELD(MultiProcessorCount, multiProcessorCount);
    WEFT_FIELD(CanMapHostMemory, canMapHostMemory);
    WEFT_FIELD(SurfaceAlignment, surfaceAlignment);
    WEFT_FIELD(ConcurrentKernels, concurrentKernels);
    WEFT_FIELD(PciBusId, pciBusID);
    WEFT_FIELD(PciDeviceId, pciDeviceID);
    WEFT_FIELD(PciDomainId, pciDomainID);
    WEFT_FIELD(EccEnabled, ECCEnabled);
    WEFT_FIELD(KernelExecTimeout, kernelExecTimeoutEnabled);
    WEFT_FIELD(Integrated, integrated);
    WEFT_FIELD(MemoryClockRate, memoryClockRate);
    WEFT_FIELD(GlobalMemoryBusWidth, memoryBusWidth);
    WEFT_FIELD(L2CacheSize, l2CacheSize);
    WEFT_FIELD(MaxThreadsPerMultiProcessor, maxThreadsPerMultiProcessor);
    WEFT_FIELD(AsyncEngineCount, asyncEngineCount);
    WEFT_FIELD(UnifiedAddressing, unifiedAddressing);
    WEFT_FIELD(TexturePitchAlignment, texturePitchAlignment);
    WEFT_FIELD(ComputeCapabilityMajor, major);
    WEFT_FIELD(ComputeCapabilityMinor, minor);
    WEFT_FIELD(StreamPrioritiesSupported, streamPrioritiesSupported);
    WEFT_FIELD(GlobalL1CacheSupported, globalL1CacheSupported);
    WEFT_FIELD(LocalL1CacheSupported, localL1CacheSupported);
    WEFT_FIELD(MaxSharedMemoryPerMultiprocessor, sharedMemPerMultiprocessor);
    WEFT_FIELD(MaxRegistersPerMultiprocessor, regsPerMultiprocessor);
    WEFT_FIELD(ManagedMemory, managedMemory);
    WEFT_FIELD(HostNativeAtomicSupported, hostNativeAtomicSupported);
    WEFT_FIELD(SingleToDoublePrecisionPerfRatio, singleToDoublePrecisionPerfRatio);
    WEFT_FIELD(ConcurrentManagedAccess, concurrentManagedAccess);
    WEFT_FIELD(ComputePreemptionSupported, computePreemptionSupported);
    WEFT_FIELD(CanUseHostPointerForRegisteredMem, canUseHostPointerForRegisteredMem);
    WEFT_FIELD(CooperativeLaunch, cooperativeLaunch);
    WEFT_FIELD(MaxSharedMemoryPerBlockOptin, sharedMemPerBlockOptin);
    WEFT_FIELD(HostRegisterSupported, hostRegisterSupported);
    WEFT_FIELD(DirectManagedMemAccessFromHost, directManagedMemAccessFromHost);
    WEFT_FIELD(MaxBlocksPerMultiprocessor, maxBlocksPerMultiProcessor);
    WEFT_FIELD(ReservedSharedMemoryPerBlock, reservedSharedMemPerBlock);
    WEFT_FIELD(HostRegisterReadOnlySupported, hostRegisterReadOnlySupported);
    WEFT_FIELD(MemoryPoolsSupported, memoryPoolsSupported);
    WEFT_FIELD(MemoryPoolSupportedHandleTypes, memoryPoolSupportedHandleTypes);
    WEFT_FIELD(MaxPersistingL2CacheSize, persistingL2CacheMaxSize);
    WEFT_FIELD(MaxAccessPolicyWindowSize, accessPolicyMaxWindowSize);
    WEFT_FIELD(IpcEventSupport, ipcEventSupported);
    WEFT_FIELD(MaxTexture1DWidth, maxTexture1D);
    WEFT_FIELD(MaxTexture1DLinearWidth, maxTexture1DLinear);
    WEFT_FIELD(MaxTextureCubemapWidth, maxTextureCubemap);
    WEFT_FIELD(MaxSurface1DWidth, maxSurface1D);
    WEFT_FIELD(MaxSurfaceCubemapWidth, maxSurfaceCubemap);
    WEFT_FIELD(MaxTexture2DWidth, maxTexture2D[0]);
    WEFT_FIELD(MaxTexture2DHeight, maxTexture2D[1]);
    WEFT_FIELD(MaxTexture3DWidth, maxTexture3D[0]);
    WEFT_FIELD(MaxTexture3DHeight, maxTexture3D[1]);
    WEFT_FIELD(MaxTexture3DDepth, maxTexture3D[2]);
    WEFT_FIELD(MaxTexture1DLayeredWidth, maxTexture1DLayered[0]);
    WEFT_FIELD(MaxTexture1DLayeredLayers, maxTexture1DLayered[1]);
    WEFT_FIELD(MaxTexture2DLayeredWidth, maxTexture2DLayered[0]);
    WEFT_FIELD(MaxTexture2DLayeredHeight, maxTexture2DLayered[1]);
    WEFT_FIELD(MaxTexture2DLayeredLayers, maxTexture2DLayered[2]);
    WEFT_FIELD(MaxTextureCubemapLayeredWidth, maxTextureCubemapLayered[0]);
    WEFT_FIELD(MaxTextureCubemapLayeredLayers, maxTextureCubemapLayered[1]);
    WEFT_FIELD(MaxTexture2DLinearWidth, maxTexture2DLinear[0]);
    WEFT_FIELD(MaxTexture2DLinearHeight, maxTexture2DLinear[1]);
    WEFT_FIELD(MaxTexture2DLinearPitch, maxTexture2DLinear[2]);
    WEFT_FIELD(MaxTexture2DGatherWidth, maxTexture2DGather[0]);
    WEFT_FIELD(MaxTexture2DGatherHeight, maxTexture2DGather[1]);
    WEFT_FIELD(MaxSurface2DWidth, maxSurface2D[0]);
    WEFT_FIELD(MaxSurface2DHeight, maxSurface2D[1]);
    WEFT_FIELD(MaxSurface3DWidth, maxSurface3D[0]);
    WEFT_FIELD(MaxSurface3DHeight, maxSurface3D[1]);
    WEFT_FIELD(MaxSurface3DDepth, maxSurface3D[2]);
    WEFT_FIELD(MaxSurface1DLayeredWidth, maxSurface1DLayered[0]);
    WEFT_FIELD(MaxSurface1DLayeredLayers, maxSurface1DLayered[1]);
    WEFT_FIELD(MaxSurface2DLayeredWidth, maxSurface2DLayered[0]);
    WEFT_FIELD(MaxSurface2DLayeredHeight, maxSurface2DLayered[1]);
    WEFT_FIELD(MaxSurface2DLayeredLayers, maxSurface2DLayered[2]);
    WEFT_FIELD(MaxSurfaceCubemapLayeredWidth, maxSurfaceCubemapLayered[0]);
    WEFT_FIELD(MaxSurfaceCubemapLayeredLayers, maxSurfaceCubemapLayered[1]);
    WEFT_FIELD(MaxTexture3DWidthAlt, maxTexture3DAlt[0]);
    WEFT_FIELD(MaxTexture3DHeightAlt, maxTexture3DAlt[1]);
    WEFT_FIELD(MaxTexture3DDepthAlt, maxTexture3DAlt[2]);
    case cudaDevAttrMemSyncDomainCount:
      return 1;
    case cudaDevAttrNumaId:
    case cudaDevAttrHostNumaId:
      return -1;
    default:
      require(attribute > 0 && attribute < cudaDevAttrMax, cudaErrorInvalidValue,
              "{} is not an attribute of a device", static_cast<int>(attribute));
      return 0;
  }
#undef WEFT_FIELD
}

}  // namespace
}  // namespace weft::cuda

using namespace weft::cuda;

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return boundary(__func__, [&] {
    const Context& context = context_of(device);
    describe_identity(context, out(properties, "properties") = numbers_of(context));
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return boundary(__func__, [&] {
    out(value, "value") = attribute_of(numbers_of(context_of(device)), attribute);
  });
}

cudaError_t cudaDeviceGetPCIBusId(char* id, int length, int device) {
  return boundary(__func__, [&] {
    require(id != nullptr && length > 0, cudaErrorInvalidValue, "there is no room for the id");
    const cudaDeviceProp numbers = numbers_of(context_of(device));
    std::snprintf(id, length, "%04X:%02X:%02X.0", numbers.pciDomainID, numbers.pciBusID,
                  numbers.pciDeviceID);
  });
}

cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* id) {
  return boundary(__func__, [&] {
    int& found = out(device, "device");
    require(id != nullptr, cudaErrorInvalidValue, "the id is null");
    unsigned domain = 0;
    unsigned bus = 0;
    unsigned slot = 0;
    // NOLINTBEGIN(bugprone-unchecked-string-to-number-conversion)
    if (std::sscanf(id, "%8x:%4x:%4x", &domain, &bus, &slot) != 3) {
      domain = 0;
      require(std::sscanf(id, "%4x:%4x", &bus, &slot) == 2, cudaErrorInvalidValue,
              "'{}' is not of the form domain:bus:device.function", id);
    }
    // NOLINTEND(bugprone-unchecked-string-to-number-conversion)
    const auto match = std::ranges::find_if(contexts(), [&](const auto& context) {
      const cudaDeviceProp numbers = numbers_of(*context);
      return std::cmp_equal(numbers.pciDomainID, domain) && std::cmp_equal(numbers.pciBusID, bus) &&
             std::cmp_equal(numbers.pciDeviceID, slot);
    });
    require(match != contexts().end(), cudaErrorInvalidDevice, "no device has the id '{}'", id);
    found = (*match)->ordinal();
  });
}
