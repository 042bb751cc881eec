#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

/// The part of NVIDIA's driver API that Weft uses, as it was at image::oldest_gpu_driver. With
/// unified addressing, which every supported GPU has, a device's address is a plain pointer.
namespace weft::nvidia {

using ContextHandle = struct DriverContext*;
using ModuleHandle = struct DriverModule*;
using FunctionHandle = struct DriverFunction*;
using StreamHandle = struct DriverStream*;
using EventHandle = struct DriverEvent*;
using GraphHandle = struct DriverGraph*;
using TextureHandle = struct DriverTexture*;
using ExecutableHandle = struct DriverExecutable*;

// NOLINTBEGIN(performance-enum-size): the driver's are all of the size of an int.
enum class Result {
  success = 0,
  invalid_value = 1,
  out_of_memory = 2,
  shutting_down = 4,
  no_device = 100,
  invalid_image = 200,
  invalid_context = 201,
  uncorrectable_memory = 214,
  invalid_ptx = 218,
  uncorrectable_link = 220,
  contained_error = 226,
  invalid_handle = 400,
  not_found = 500,
  not_ready = 600,
  illegal_address = 700,
  out_of_resources = 701,
  timed_out = 702,
  peer_already_enabled = 704,
  failed_assertion = 710,
  stack_error = 714,
  illegal_instruction = 715,
  misaligned_address = 716,
  invalid_address_space = 717,
  invalid_program_counter = 718,
  launch_failed = 719,
  cooperative_launch_too_large = 720,
  not_supported = 801,
};

enum class DeviceAttribute {
  block_threads = 1,
  block_x = 2,
  block_y = 3,
  block_z = 4,
  block_shared_bytes = 8,
  clock_kilohertz = 13,
  texture_alignment = 14,
  multiprocessors = 16,
  has_watchdog = 17,
  is_integrated = 18,
  corrects_errors = 32,
  pci_bus = 33,
  pci_device = 34,
  memory_kilohertz = 36,
  memory_bus_bits = 37,
  cache_bytes = 38,
  multiprocessor_threads = 39,
  copy_engines = 40,
  pci_domain = 50,
  texture_row_alignment = 51,
  pitched_texture_width = 70,
  pitched_texture_height = 71,
  pitched_texture_pitch = 72,
  major = 75,
  minor = 76,
  multiprocessor_shared_bytes = 81,
  multiprocessor_registers = 82,
  has_host_atomics = 86,
  floats_per_double = 87,
  shares_managed_memory = 89,
  pins_in_place = 91,
  multiprocessor_blocks = 106,
  reserved_shared_bytes = 111,
};

enum class FunctionAttribute {
  block_threads = 0,
  shared_bytes = 1,
  private_bytes = 3,
  registers = 4,
  most_dynamic_shared_bytes = 8,
};

enum class Limit { stack_bytes = 0, heap_bytes = 2 };
enum class JitOption { error_log = 5, error_log_bytes = 6 };
enum class MemoryType { host = 1, device = 2, unified = 4 };
enum class PointerAttribute { memory_type = 2 };
enum class TexelType { u8 = 1, u16 = 2, u32 = 3, s8 = 8, s16 = 9, s32 = 10, f16 = 16, f32 = 32 };
enum class AddressMode { wrap, clamp, mirror, border };
// NOLINTEND(performance-enum-size)

inline constexpr int host_ordinal = -1;
inline constexpr unsigned non_blocking_stream = 1;
inline constexpr unsigned untimed_event = 2;
inline constexpr unsigned portable_and_mapped = 3;
inline constexpr unsigned read_only_registration = 8;
inline constexpr unsigned attach_globally = 1;
inline constexpr unsigned enable_peers_lazily = 1;
inline constexpr int relaxed_capture = 2;

struct Uuid {
  std::array<std::byte, 16> bytes;
};

struct IpcHandle {
  std::array<std::byte, 64> bytes;
};

struct BoxCopy {
  struct End {
    std::array<std::size_t, 4> position{};
    MemoryType type = MemoryType::unified;
    const void* host = nullptr;
    const void* device = nullptr;
    std::array<void*, 2> unused{};
    std::size_t pitch = 0;
    std::size_t rows = 0;
  };

  End from;
  End to;
  std::array<std::size_t, 3> extent{};
};

struct PitchedResource {
  int type = 3;
  const void* start = nullptr;
  TexelType texel_type = TexelType::u8;
  unsigned channels = 1;
  std::size_t width = 0;
  std::size_t height = 0;
  std::size_t pitch = 0;
  std::array<int, 24> unused{};
};

struct TextureState {
  enum : std::uint8_t { reads_integers = 1, is_normalised = 2 };

  std::array<AddressMode, 3> addressing{};
  int is_linear = 0;
  unsigned flags = 0;
  std::array<int, 5> for_mipmaps{};
  std::array<float, 4> border{};
  std::array<int, 12> unused{};
};

// clang-format off
#define WEFT_DRIVER_CALLS(call)                                                                    \
  call(cuInit, unsigned flags)                                                                     \
  call(cuGetErrorString, Result, const char**)                                                     \
  call(cuDeviceGetCount, int*)                                                                     \
  call(cuDeviceGet, int* device, int ordinal)                                                      \
  call(cuDeviceGetName, char*, int bytes, int device)                                              \
  call(cuDeviceGetUuid, Uuid*, int device)                                                         \
  call(cuDeviceGetAttribute, int*, DeviceAttribute, int device)                                    \
  call(cuDeviceTotalMem, std::size_t*, int device)                                                 \
  call(cuDeviceCanAccessPeer, int*, int device, int peer)                                          \
  call(cuDevicePrimaryCtxRetain, ContextHandle*, int device)                                       \
  call(cuCtxGetCurrent, ContextHandle*)                                                            \
  call(cuCtxSetCurrent, ContextHandle)                                                             \
  call(cuCtxGetLimit, std::size_t*, Limit)                                                         \
  call(cuCtxSetLimit, Limit, std::size_t)                                                          \
  call(cuCtxEnablePeerAccess, ContextHandle, unsigned flags)                                       \
  call(cuCtxDisablePeerAccess, ContextHandle)                                                      \
  call(cuMemGetInfo, std::size_t* free, std::size_t* total)                                        \
  call(cuMemAlloc, std::byte**, std::size_t)                                                       \
  call(cuMemAllocManaged, std::byte**, std::size_t, unsigned flags)                                \
  call(cuMemFree, void*)                                                                           \
  call(cuMemHostAlloc, std::byte**, std::size_t, unsigned flags)                                   \
  call(cuMemFreeHost, void*)                                                                       \
  call(cuMemHostRegister, void*, std::size_t, unsigned flags)                                      \
  call(cuMemHostUnregister, void*)                                                                 \
  call(cuMemAdvise, const void*, std::size_t, int advice, int device)                              \
  call(cuMemGetAddressRange, std::byte** start, std::size_t*, const void*)                         \
  call(cuPointerGetAttribute, void* value, PointerAttribute, const void*)                          \
  call(cuIpcGetMemHandle, IpcHandle*, const void*)                                                 \
  call(cuIpcOpenMemHandle, std::byte**, IpcHandle, unsigned flags)                                 \
  call(cuIpcCloseMemHandle, void*)                                                                 \
  call(cuTexObjectCreate, TextureHandle*, const PitchedResource*, const TextureState*,             \
       const void* view)                                                                           \
  call(cuTexObjectDestroy, TextureHandle)                                                          \
  call(cuModuleLoadDataEx, ModuleHandle*, const void*, unsigned count, JitOption*, void** values)  \
  call(cuModuleUnload, ModuleHandle)                                                               \
  call(cuModuleGetFunction, FunctionHandle*, ModuleHandle, const char*)                            \
  call(cuModuleGetGlobal, std::byte**, std::size_t*, ModuleHandle, const char*)                    \
  call(cuFuncGetAttribute, int*, FunctionAttribute, FunctionHandle)                                \
  call(cuFuncSetAttribute, FunctionHandle, FunctionAttribute, int)                                 \
  call(cuOccupancyMaxActiveBlocksPerMultiprocessor, int*, FunctionHandle, int threads,             \
       std::size_t shared_bytes)                                                                   \
  call(cuStreamCreateWithPriority, StreamHandle*, unsigned flags, int priority)                    \
  call(cuStreamDestroy, StreamHandle)                                                              \
  call(cuStreamQuery, StreamHandle)                                                                \
  call(cuStreamSynchronize, StreamHandle)                                                          \
  call(cuStreamWaitEvent, StreamHandle, EventHandle, unsigned flags)                               \
  call(cuStreamBeginCapture, StreamHandle, int mode)                                               \
  call(cuStreamEndCapture, StreamHandle, GraphHandle*)                                             \
  call(cuEventCreate, EventHandle*, unsigned flags)                                                \
  call(cuEventDestroy, EventHandle)                                                                \
  call(cuEventRecord, EventHandle, StreamHandle)                                                   \
  call(cuEventQuery, EventHandle)                                                                  \
  call(cuEventElapsedTime, float* milliseconds, EventHandle from, EventHandle to)                  \
  call(cuGraphInstantiateWithFlags, ExecutableHandle*, GraphHandle, unsigned long long flags)      \
  call(cuGraphDestroy, GraphHandle)                                                                \
  call(cuGraphExecDestroy, ExecutableHandle)                                                       \
  call(cuGraphLaunch, ExecutableHandle, StreamHandle)                                              \
  call(cuLaunchKernel, FunctionHandle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, \
       unsigned shared_bytes, StreamHandle, void** arguments, void** extra)                        \
  call(cuLaunchCooperativeKernel, FunctionHandle, unsigned, unsigned, unsigned, unsigned,          \
       unsigned, unsigned, unsigned shared_bytes, StreamHandle, void** arguments)                  \
  call(cuMemcpyAsync, void* to, const void* from, std::size_t, StreamHandle)                       \
  call(cuMemcpy3DAsync, const BoxCopy*, StreamHandle)                                              \
  call(cuMemPrefetchAsync, const void*, std::size_t, int device, StreamHandle)                     \
  call(cuMemsetD8Async, void*, std::uint8_t, std::size_t, StreamHandle)                            \
  call(cuMemsetD16Async, void*, std::uint16_t, std::size_t, StreamHandle)                          \
  call(cuMemsetD32Async, void*, std::uint32_t, std::size_t, StreamHandle)                          \
  call(cuMemsetD2D8Async, void*, std::size_t pitch, std::uint8_t, std::size_t, std::size_t rows,   \
       StreamHandle)                                                                               \
  call(cuMemsetD2D16Async, void*, std::size_t pitch, std::uint16_t, std::size_t, std::size_t rows, \
       StreamHandle)                                                                               \
  call(cuMemsetD2D32Async, void*, std::size_t pitch, std::uint32_t, std::size_t, std::size_t rows, \
       StreamHandle)
// clang-format on

struct Driver {
#define WEFT_DECLARE(name, ...) Result (*name)(__VA_ARGS__) = nullptr;
  WEFT_DRIVER_CALLS(WEFT_DECLARE)  // NOLINT(readability-identifier-naming)
#undef WEFT_DECLARE

  /// Loads and starts the driver, for good. Fails with the reason why it cannot be used.
  static Driver load(const char* library);

  [[nodiscard]] std::string describe(Result result) const;
};

}  // namespace weft::nvidia
