// A device's aspects and information descriptors.

#include <algorithm>
#include <optional>
#include <sycl/library/memory_model.hpp>

#include "api/sycl/image.hpp"
#include "api/sycl/native.hpp"
#include "api/sycl/platform.hpp"
#include "base/version.hpp"
#include "core/accelerator.hpp"
#include "core/check/session.hpp"

namespace weft::sycl {
namespace {

using ::sycl::memory_order;
using ::sycl::memory_scope;
using ::sycl::detail::sub_group_lanes;
using Found = std::optional<Answer>;

/// The headers' `architecture` numbers NVIDIA's from here, by their capability.
constexpr std::uint32_t first_nvidia_architecture = 1000;
constexpr std::uint32_t x86_architecture = 1;

std::vector<aspect> aspects_of(const Device& device) {
  std::vector<aspect> aspects;
  for (int each = 0; each <= static_cast<int>(aspect::ext_oneapi_unique_addressing_per_dim);
       ++each) {
    if (device.has(static_cast<aspect>(each))) aspects.push_back(static_cast<aspect>(each));
  }
  return aspects;
}

Found identity(const Device& device, std::string_view name) {
  const bool is_cpu = device.core.kind() == core::DeviceKind::cpu;
  if (name == "aspects") return aspects_of(device);
  if (name == "device_type") return is_cpu ? info::device_type::cpu : info::device_type::gpu;
  if (name == "is_cpu") return is_cpu;
  if (name == "platform") return &device.platform;
  if (name == "backend") return device.platform.backend();
  if (name == "name") return device.core.description().model;
  if (name == "vendor") return device.core.description().vendor;
  if (name == "vendor_id") return device.core.description().vendor_id;
  if (name == "driver_version") return std::string(version());
  if (name == "profile") return "FULL_PROFILE";
  const std::uint32_t capability = is_cpu ? 0 : device.core.accelerator()->properties().capability;
  if (name == "architecture") {
    return is_cpu ? x86_architecture : first_nvidia_architecture + capability;
  }
  if (name == "version" || name == "backend_version") {  // Programs parse these as two numbers.
    return is_cpu ? std::string(version()) : fmt::format("{}.{}", capability / 10, capability % 10);
  }
  return std::nullopt;
}

Found limits(const Device& device, std::string_view name) {
  const core::DeviceLimits& limits = device.core.limits();
  const std::uint32_t items = device.most_group_items();
  if (name == "max_compute_units") return limits.compute_units;
  if (name == "max_work_item_dimensions") return 3;
  if (name == "max_work_group_size") return items;
  if (name == "max_work_item_sizes") {
    const auto [x, y, z] = limits.group_sides;
    return std::vector{std::min(z, items), std::min(y, items), std::min(x, items)};
  }
  if (name == "max_num_sub_groups") return items / sub_group_lanes;
  if (name == "sub_group_sizes") return std::vector{sub_group_lanes};
  if (name == "address_bits") return 64;
  if (name == "max_mem_alloc_size" || name == "max_constant_buffer_size") {
    return limits.buffer_bytes;
  }
  if (name == "max_constant_args") return 64;
  if (name == "max_parameter_size") return 4000;
  if (name == "mem_base_addr_align") return limits.buffer_alignment * 8;
  if (name == "global_mem_size") return limits.memory_bytes;
  if (name == "local_mem_size") return limits.local_bytes;
  if (name == "printf_buffer_size") return 1 << 20;
  if (name == "profiling_timer_resolution") return device.core.accelerator() ? 1000 : 1;
  return std::nullopt;
}

std::uint32_t vector_width(const Device& device, std::string_view name) {
  const std::uint32_t bytes = name.ends_with("char")                              ? 1
                              : name.ends_with("short") || name.ends_with("half") ? 2
                              : name.ends_with("int") || name.ends_with("float")  ? 4
                                                                                  : 8;
  // Work-items fill the lanes, so scalar code is what Weft prefers.
  if (name.starts_with("preferred") || device.core.accelerator() != nullptr) return 1;
  return std::min(device.core.description().vector_bytes / bytes, 16U);
}

Found hardware(const Device& device, std::string_view name) {
  const core::Accelerator* const gpu = device.core.accelerator();
  if (name.find("_vector_width_") != std::string_view::npos) return vector_width(device, name);
  if (name == "max_clock_frequency") return device.core.description().clock_megahertz;
  if (name == "global_mem_cache_type") return info::global_mem_cache_type::read_write;
  if (name == "global_mem_cache_line_size") return device.core.description().cache_line_bytes;
  if (name == "global_mem_cache_size") return device.core.description().cache_bytes;
  if (name == "local_mem_type") {
    return gpu ? info::local_mem_type::local : info::local_mem_type::global;
  }
  if (name == "error_correction_support") return gpu && gpu->properties().corrects_errors;
  if (name == "host_unified_memory") return !gpu || gpu->properties().is_integrated;
  return std::nullopt;
}

Found capabilities(const Device& device, std::string_view name) {
  if (name.ends_with("_fp_config")) {
    using enum info::fp_config;
    return std::vector{denorm, inf_nan, round_to_nearest, round_to_zero, round_to_inf, fma};
  }
  if (name.ends_with("_order_capabilities")) {
    return std::vector{memory_order::relaxed, memory_order::acquire, memory_order::release,
                       memory_order::acq_rel, memory_order::seq_cst};
  }
  if (name.ends_with("_scope_capabilities")) {
    return std::vector{memory_scope::work_item, memory_scope::sub_group, memory_scope::work_group,
                       memory_scope::device, memory_scope::system};
  }
  if (name == "execution_capabilities" || name == "preferred_interop_user_sync") {
    refuse(errc::invalid, "only an OpenCL device has '{}', and {} is not one", name,
           device.core.name());
  }
  for (const char* each : {"is_endian_little", "is_available", "is_compiler_available",
                           "is_linker_available", "queue_profiling"}) {
    if (name == each) return true;
  }
  require(name != "parent_device", errc::invalid, "{} is not a sub-device", device.core.name());
  // All that has to do with these is empty, 0 or false.
  for (const char* part :
       {"partition_", "built_in_kernel", "extensions", "sub_group_independent_forward_progress"}) {
    if (name.find(part) != std::string_view::npos) return Answer();
  }
  return std::nullopt;
}

Found images(const Device& device, std::string_view name) {
  using namespace image_limits;
  if (name == "image_support") return true;
  if (name.ends_with("_image_args") || name == "max_samplers") return 128;  // Nothing enforces it.
  if (name.starts_with("image3d_max_")) return solid_side;
  if (name == "image_max_array_size") return layers;
  if (name == "image_max_buffer_size") return row;
  if (name == "max_image_linear_row_pitch") return pitch;
  if (name.starts_with("image2d_max_") || name.starts_with("max_image_linear_")) return side;
  if (name == "image_row_pitch_align") {
    return std::max(device.core.limits().texture_row_alignment, 16U);
  }
  return std::nullopt;
}

Found of_gpu(core::Accelerator& gpu, std::string_view name) {
  const core::Accelerator::Properties& is = gpu.properties();
  if (name == "uuid") return std::vector(is.uuid.begin(), is.uuid.end());
  if (name == "pci_address") {
    return fmt::format("{:04x}:{:02x}:{:02x}.0", is.pci_address[0], is.pci_address[1],
                       is.pci_address[2]);
  }
  if (name == "free_memory") return gpu.free_bytes();
  if (name == "memory_clock_rate") return is.memory_kilohertz / 1000;
  if (name == "memory_bus_width") return is.memory_bus_bits;
  if (name == "max_mem_bandwidth") {
    constexpr std::uint64_t transfers_per_cycle = 2;
    return transfers_per_cycle * is.memory_kilohertz * 1000 * is.memory_bus_bits / 8;
  }
  if (name == "max_registers_per_work_group") return is.unit_registers;
  return std::nullopt;
}

}  // namespace

bool Device::has(aspect wanted) const {
  const core::Accelerator* const gpu = core.accelerator();
  switch (wanted) {
    case aspect::accelerator:
    case aspect::custom:
    case aspect::emulated:
      return false;
    case aspect::cpu:
    case aspect::host_debuggable:
    case aspect::ext_oneapi_tangle:  // A GPU does not promise that lanes come together again.
    case aspect::ext_oneapi_tangle_group:
      return gpu == nullptr;
    case aspect::usm_system_allocations:
      return gpu == nullptr && !check::is_on();
    case aspect::usm_atomic_host_allocations:
      return gpu == nullptr || gpu->properties().has_host_atomics;
    case aspect::usm_atomic_shared_allocations:
      return gpu == nullptr || gpu->properties().shares_managed_memory;
    case aspect::gpu:
    case aspect::ext_intel_pci_address:
    case aspect::ext_intel_device_info_uuid:
    case aspect::ext_intel_max_mem_bandwidth:
    case aspect::ext_intel_free_memory:
    case aspect::ext_intel_memory_clock_rate:
    case aspect::ext_intel_memory_bus_width:
      return gpu != nullptr;
    default:
      return wanted <= aspect::ext_oneapi_tangle || wanted >= aspect::ext_oneapi_bindless_images;
  }
}

Answer Device::ask(std::string_view name, Object* other) {
  for (const auto subject : {identity, limits, hardware, capabilities, images}) {
    if (Found answer = subject(*this, name)) return std::move(*answer);
  }
  core::Accelerator* const gpu = core.accelerator();
  if (name == "native") return ordinal_of(*this);
  if (name == "reaches_peer") return can_reach(unwrap<Device>(other));
  // A GPU's driver is not asked whether the link between two carries atomics.
  if (name == "has_atomics_on_peer") return gpu == nullptr && can_reach(unwrap<Device>(other));
  if (Found answer = gpu ? of_gpu(*gpu, name) : std::nullopt) return std::move(*answer);
  refuse(errc::feature_not_supported, "{} has no '{}'", core.name(), name);
}

}  // namespace weft::sycl
