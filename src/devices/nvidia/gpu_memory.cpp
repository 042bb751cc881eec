#include "devices/nvidia/gpu_memory.hpp"

#include "base/error.hpp"
#include "base/units.hpp"
#include "core/device.hpp"

namespace weft::nvidia {
namespace {

core::Accelerator::Properties properties_of(const Gpu& gpu) {
  using enum DeviceAttribute;
  Uuid uuid{};
  gpu.driver().cuDeviceGetUuid(&uuid, gpu.device());
  return {
      .capability = gpu.capability(),
      .uuid = uuid.bytes,
      .pci_address = {gpu.attribute(pci_domain), gpu.attribute(pci_bus), gpu.attribute(pci_device)},
      .unit_items = gpu.attribute(multiprocessor_threads),
      .unit_groups = gpu.attribute(multiprocessor_blocks),
      .unit_registers = gpu.attribute(multiprocessor_registers),
      .unit_local_bytes = gpu.attribute(multiprocessor_shared_bytes),
      .reserved_local_bytes = gpu.attribute(reserved_shared_bytes),
      .clock_kilohertz = gpu.attribute(clock_kilohertz),
      .memory_kilohertz = gpu.attribute(memory_kilohertz),
      .memory_bus_bits = gpu.attribute(memory_bus_bits),
      .copy_engines = gpu.attribute(copy_engines),
      .floats_per_double = gpu.attribute(floats_per_double),
      .corrects_errors = gpu.attribute(corrects_errors) != 0,
      .has_watchdog = gpu.attribute(has_watchdog) != 0,
      .is_integrated = gpu.attribute(is_integrated) != 0,
      .has_host_atomics = gpu.attribute(has_host_atomics) != 0,
      .shares_managed_memory = gpu.attribute(shares_managed_memory) != 0};
}

/// Tries again if what was put aside to be freed may be in the way.
Result with_room(Gpu& gpu, const auto& allocate) {
  const Result result = allocate();
  return result == Result::out_of_memory && gpu.clear_litter() ? allocate() : result;
}

}  // namespace

GpuMemory::GpuMemory(Gpu& gpu) : gpu_(gpu), properties_(properties_of(gpu)) {}

Gpu& GpuMemory::gpu_of(core::Device& device) {
  return static_cast<GpuMemory*>(device.accelerator())->gpu_;
}

int GpuMemory::number_of(core::Place place) {
  return place == core::host ? host_ordinal : gpu_of(*place).device();
}

core::Allocation GpuMemory::own(std::byte* start, Result (*Driver::*release)(void*)) {
  return {start, Release<void*>{&gpu_, release}};
}

std::uint64_t GpuMemory::free_bytes() {
  const Current current(gpu_);
  std::size_t free = 0;
  std::size_t total = 0;
  gpu_.check(gpu_.driver().cuMemGetInfo(&free, &total), "ask for the free memory");
  return free;
}

core::Allocation GpuMemory::allocate(std::size_t bytes) {
  const Current current(gpu_);
  std::byte* start = nullptr;
  const Result result = with_room(
      gpu_, [&] { return gpu_.driver().cuMemAlloc(&start, std::max<std::size_t>(bytes, 1)); });
  if (result == Result::out_of_memory) {
    fail(Cause::out_of_memory,
         "{} were asked for, and {} has {} free. Free some first, or see with nvidia-smi whether "
         "other processes hold it",
         to_string(Size{bytes}), gpu_.name(), to_string(Size{free_bytes()}));
  }
  gpu_.check(result, "allocate memory");
  return own(start, &Driver::cuMemFree);
}

core::Allocation GpuMemory::allocate_pinned(std::size_t bytes) {
  const Current current(gpu_);
  std::byte* start = nullptr;
  gpu_.check(
      with_room(gpu_,
                [&] { return gpu_.driver().cuMemHostAlloc(&start, bytes, portable_and_mapped); }),
      fmt::format("allocate {} of pinned memory", to_string(Size{bytes})));
  return own(start, &Driver::cuMemFreeHost);
}

core::Allocation GpuMemory::pin(std::span<std::byte> memory, bool is_read_only) {
  if (gpu_.attribute(DeviceAttribute::pins_in_place) == 0) {
    fail(Cause::unsupported,
         "{} cannot use the host's own memory at the same address. Allocate it as pinned memory",
         gpu_.name());
  }
  const Current current(gpu_);
  gpu_.clear_litter();  // An earlier pin of the same addresses may be waiting there to be undone.
  const unsigned flags = portable_and_mapped | (is_read_only ? read_only_registration : 0);
  gpu_.check(gpu_.driver().cuMemHostRegister(memory.data(), memory.size(), flags),
             fmt::format("pin {} of host memory", to_string(Size{memory.size()})));
  return own(memory.data(), &Driver::cuMemHostUnregister);
}

core::Allocation GpuMemory::allocate_managed(std::size_t bytes) {
  // The driver only reserves addresses, so it would promise what can never be touched.
  std::size_t most = 0;
  gpu_.check(gpu_.driver().cuDeviceTotalMem(&most, gpu_.device()), "ask for the size of memory");
  most += core::physical_memory_bytes();
  if (bytes > most) {
    fail(Cause::out_of_memory,
         "{} of managed memory were asked for, and {} and the host have {} between them",
         to_string(Size{bytes}), gpu_.name(), to_string(Size{most}));
  }
  const Current current(gpu_);
  std::byte* start = nullptr;
  gpu_.check(
      with_room(gpu_,
                [&] { return gpu_.driver().cuMemAllocManaged(&start, bytes, attach_globally); }),
      fmt::format("allocate {} of managed memory", to_string(Size{bytes})));
  return own(start, &Driver::cuMemFree);
}

void GpuMemory::advise(std::span<const std::byte> managed, Advice advice, bool holds,
                       core::Place place) {
  // The driver numbers each kind of advice from 1, followed by its withdrawal.
  const int number = (2 * static_cast<int>(advice)) + (holds ? 1 : 2);
  const Current current(gpu_);
  gpu_.driver().cuMemAdvise(managed.data(), managed.size(), number, number_of(place));
}

GpuMemory::SharedName GpuMemory::share(const void* start) {
  const Current current(gpu_);
  IpcHandle handle{};
  gpu_.check(gpu_.driver().cuIpcGetMemHandle(&handle, start), "share memory");
  return handle.bytes;
}

GpuMemory::Opened GpuMemory::open(const SharedName& name) {
  constexpr std::string_view action = "open another process's memory";
  const Current current(gpu_);
  std::byte* start = nullptr;
  gpu_.check(gpu_.driver().cuIpcOpenMemHandle(&start, {name}, enable_peers_lazily), action);
  Opened opened{own(start, &Driver::cuIpcCloseMemHandle)};
  std::byte* first = nullptr;
  gpu_.check(gpu_.driver().cuMemGetAddressRange(&first, &opened.bytes, start), action);
  opened.bytes -= start - first;
  return opened;
}

bool GpuMemory::can_reach(core::Device& peer) const {
  int answer = 0;
  gpu_.driver().cuDeviceCanAccessPeer(&answer, gpu_.device(), gpu_of(peer).device());
  return answer != 0;
}

void GpuMemory::set_reach(core::Device& peer, bool reaches) {
  ContextHandle other = gpu_of(peer).context();
  const Current current(gpu_);
  const std::scoped_lock hold(mutex_);
  unsigned& requests = reach_requests_[&peer];
  if (requests == (reaches ? 0 : 1)) {
    const Result result = reaches ? gpu_.driver().cuCtxEnablePeerAccess(other, 0)
                                  : gpu_.driver().cuCtxDisablePeerAccess(other);
    if (result == Result::peer_already_enabled) {
      ++requests;  // By the driver for shared memory, or by another library, which still needs it.
    } else {
      gpu_.check(result, fmt::format("change the access to the memory of {}", peer.name()));
    }
  }
  reaches ? ++requests : --requests;
}

void GpuMemory::set_stack_bytes(std::size_t bytes) {
  const Current current(gpu_);
  gpu_.check(gpu_.driver().cuCtxSetLimit(Limit::stack_bytes, bytes),
             fmt::format("give each work-item a stack of {}", to_string(Size{bytes})));
}

void GpuMemory::set_heap_bytes(std::size_t bytes) {
  const Current current(gpu_);
  std::size_t present = 0;
  gpu_.driver().cuCtxGetLimit(&present, Limit::heap_bytes);
  if (present != bytes) {
    gpu_.check(gpu_.driver().cuCtxSetLimit(Limit::heap_bytes, bytes),
               "resize the heap, which is fixed once a kernel has used it,");
  }
}

std::optional<MemoryType> memory_type_of(const Gpu& gpu, const void* address) {
  MemoryType type = MemoryType::host;
  const Result result =
      gpu.driver().cuPointerGetAttribute(&type, PointerAttribute::memory_type, address);
  return result == Result::success ? std::optional(type) : std::nullopt;
}

}  // namespace weft::nvidia
