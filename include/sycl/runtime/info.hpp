// Information descriptors. The library knows each by its name.
#pragma once

#include <array>
#include <sycl/ext/oneapi/architecture.hpp>
#include <sycl/library/memory_model.hpp>
#include <sycl/parallelism/range.hpp>
#include <sycl/runtime/exception.hpp>

#define SYCL_EXT_INTEL_DEVICE_INFO 6

#define __WEFT_INFO(name, ...)                      \
  struct name {                                     \
    using return_type = __VA_ARGS__;                \
    static constexpr const char* weft_name = #name; \
  }

#define __WEFT_ATOMIC_CAPABILITIES                                          \
  __WEFT_INFO(atomic_memory_order_capabilities, std::vector<memory_order>); \
  __WEFT_INFO(atomic_fence_order_capabilities, std::vector<memory_order>);  \
  __WEFT_INFO(atomic_memory_scope_capabilities, std::vector<memory_scope>); \
  __WEFT_INFO(atomic_fence_scope_capabilities, std::vector<memory_scope>)

#define __WEFT_VECTOR_WIDTHS(type)                           \
  __WEFT_INFO(preferred_vector_width_##type, std::uint32_t); \
  __WEFT_INFO(native_vector_width_##type, std::uint32_t)

namespace sycl {

class device;
class kernel_id;
class platform;

namespace detail {

/// The answer is three sides, of which the last varies fastest.
template <int Dimensions>
struct Reader<range<Dimensions>> {
  static range<Dimensions> read(const abi::Answer& answer) {
    const std::uint64_t* const side = answer.list + 3 - Dimensions;
    if constexpr (Dimensions == 1) return {side[0]};
    if constexpr (Dimensions == 2) return {side[0], side[1]};
    if constexpr (Dimensions == 3) return {side[0], side[1], side[2]};
  }
};

template <size_t Size>
struct Reader<std::array<unsigned char, Size>> {
  static std::array<unsigned char, Size> read(const abi::Answer& answer) {
    std::array<unsigned char, Size> bytes{};
    for (size_t at = 0; at < Size; ++at) bytes[at] = static_cast<unsigned char>(answer.list[at]);
    return bytes;
  }
};

/// The queries that every runtime class has.
template <class Derived>
class Described : public Reference<Derived> {
 public:
  backend get_backend() const noexcept { return ask<backend>("backend"); }
  template <class Param>
  typename Param::return_type get_info() const {
    return ask<typename Param::return_type>(Param::weft_name);
  }
  template <class Param>
  typename Param::return_type get_backend_info() const {
    raise(errc::backend_mismatch, "Weft's backends have no information descriptors of their own");
  }

 protected:
  using Reference<Derived>::Reference;

  template <class T>
  T ask(const char* name, abi::Object* other = nullptr) const {
    return detail::ask<T>(this->object(), name, other);
  }
};

}  // namespace detail

namespace info {

namespace platform {
__WEFT_INFO(profile, std::string);
__WEFT_INFO(version, std::string);
__WEFT_INFO(name, std::string);
__WEFT_INFO(vendor, std::string);
__WEFT_INFO(extensions, std::vector<std::string>);
}  // namespace platform

namespace context {
__WEFT_INFO(platform, sycl::platform);
__WEFT_INFO(devices, std::vector<sycl::device>);
__WEFT_ATOMIC_CAPABILITIES;
}  // namespace context

namespace device {
__WEFT_INFO(device_type, info::device_type);
__WEFT_INFO(vendor_id, std::uint32_t);
__WEFT_INFO(max_compute_units, std::uint32_t);
__WEFT_INFO(max_work_item_dimensions, std::uint32_t);
template <int Dimensions = 3>
__WEFT_INFO(max_work_item_sizes, range<Dimensions>);
__WEFT_INFO(max_work_group_size, size_t);
__WEFT_INFO(max_num_sub_groups, std::uint32_t);
__WEFT_INFO(sub_group_independent_forward_progress, bool);
__WEFT_INFO(sub_group_sizes, std::vector<size_t>);
__WEFT_VECTOR_WIDTHS(char);
__WEFT_VECTOR_WIDTHS(short);
__WEFT_VECTOR_WIDTHS(int);
__WEFT_VECTOR_WIDTHS(long);
__WEFT_VECTOR_WIDTHS(long_long);
__WEFT_VECTOR_WIDTHS(float);
__WEFT_VECTOR_WIDTHS(double);
__WEFT_VECTOR_WIDTHS(half);
__WEFT_INFO(max_clock_frequency, std::uint32_t);
__WEFT_INFO(address_bits, std::uint32_t);
__WEFT_INFO(max_mem_alloc_size, std::uint64_t);
__WEFT_INFO(image_support, bool);
__WEFT_INFO(max_read_image_args, std::uint32_t);
__WEFT_INFO(max_write_image_args, std::uint32_t);
__WEFT_INFO(image2d_max_width, size_t);
__WEFT_INFO(image2d_max_height, size_t);
__WEFT_INFO(image3d_max_width, size_t);
__WEFT_INFO(image3d_max_height, size_t);
__WEFT_INFO(image3d_max_depth, size_t);
__WEFT_INFO(image_max_buffer_size, size_t);
__WEFT_INFO(image_max_array_size, size_t);
__WEFT_INFO(max_samplers, std::uint32_t);
__WEFT_INFO(max_parameter_size, size_t);
__WEFT_INFO(mem_base_addr_align, std::uint32_t);
__WEFT_INFO(half_fp_config, std::vector<fp_config>);
__WEFT_INFO(single_fp_config, std::vector<fp_config>);
__WEFT_INFO(double_fp_config, std::vector<fp_config>);
__WEFT_INFO(global_mem_cache_type, info::global_mem_cache_type);
__WEFT_INFO(global_mem_cache_line_size, std::uint32_t);
__WEFT_INFO(global_mem_cache_size, std::uint64_t);
__WEFT_INFO(global_mem_size, std::uint64_t);
__WEFT_INFO(max_constant_buffer_size, std::uint64_t);
__WEFT_INFO(max_constant_args, std::uint32_t);
__WEFT_INFO(local_mem_type, info::local_mem_type);
__WEFT_INFO(local_mem_size, std::uint64_t);
__WEFT_INFO(error_correction_support, bool);
__WEFT_INFO(host_unified_memory, bool);
__WEFT_ATOMIC_CAPABILITIES;
__WEFT_INFO(profiling_timer_resolution, size_t);
__WEFT_INFO(is_endian_little, bool);
__WEFT_INFO(is_available, bool);
__WEFT_INFO(is_compiler_available, bool);
__WEFT_INFO(is_linker_available, bool);
__WEFT_INFO(execution_capabilities, std::vector<execution_capability>);
__WEFT_INFO(queue_profiling, bool);
__WEFT_INFO(built_in_kernels, std::vector<std::string>);
__WEFT_INFO(built_in_kernel_ids, std::vector<kernel_id>);
__WEFT_INFO(platform, sycl::platform);
__WEFT_INFO(name, std::string);
__WEFT_INFO(vendor, std::string);
__WEFT_INFO(driver_version, std::string);
__WEFT_INFO(profile, std::string);
__WEFT_INFO(version, std::string);
__WEFT_INFO(backend_version, std::string);
__WEFT_INFO(aspects, std::vector<aspect>);
__WEFT_INFO(extensions, std::vector<std::string>);
__WEFT_INFO(printf_buffer_size, size_t);
__WEFT_INFO(preferred_interop_user_sync, bool);
__WEFT_INFO(parent_device, sycl::device);
__WEFT_INFO(partition_max_sub_devices, std::uint32_t);
__WEFT_INFO(partition_properties, std::vector<partition_property>);
__WEFT_INFO(partition_affinity_domains, std::vector<partition_affinity_domain>);
__WEFT_INFO(partition_type_property, partition_property);
__WEFT_INFO(partition_type_affinity_domain, partition_affinity_domain);
}  // namespace device

namespace queue {
__WEFT_INFO(context, sycl::context);
__WEFT_INFO(device, sycl::device);
}  // namespace queue

namespace event {
__WEFT_INFO(command_execution_status, event_command_status);
}

namespace event_profiling {
__WEFT_INFO(command_submit, std::uint64_t);
__WEFT_INFO(command_start, std::uint64_t);
__WEFT_INFO(command_end, std::uint64_t);
}  // namespace event_profiling

namespace kernel {
__WEFT_INFO(num_args, std::uint32_t);
__WEFT_INFO(attributes, std::string);
}  // namespace kernel

namespace kernel_device_specific {
__WEFT_INFO(global_work_size, range<3>);
__WEFT_INFO(work_group_size, size_t);
__WEFT_INFO(compile_work_group_size, range<3>);
__WEFT_INFO(preferred_work_group_size_multiple, size_t);
__WEFT_INFO(private_mem_size, size_t);
__WEFT_INFO(max_num_sub_groups, std::uint32_t);
__WEFT_INFO(compile_num_sub_groups, std::uint32_t);
__WEFT_INFO(max_sub_group_size, std::uint32_t);
__WEFT_INFO(compile_sub_group_size, std::uint32_t);
__WEFT_INFO(ext_codeplay_num_regs, std::uint32_t);
}  // namespace kernel_device_specific

}  // namespace info

namespace ext::intel::info::device {
__WEFT_INFO(uuid, std::array<unsigned char, 16>);
__WEFT_INFO(pci_address, std::string);
__WEFT_INFO(max_mem_bandwidth, std::uint64_t);
__WEFT_INFO(free_memory, std::uint64_t);
__WEFT_INFO(memory_clock_rate, std::uint32_t);
__WEFT_INFO(memory_bus_width, std::uint32_t);
__WEFT_INFO(device_id, std::uint32_t);
__WEFT_INFO(gpu_eu_count, std::uint32_t);
__WEFT_INFO(gpu_eu_simd_width, std::uint32_t);
__WEFT_INFO(gpu_slices, std::uint32_t);
__WEFT_INFO(gpu_subslices_per_slice, std::uint32_t);
__WEFT_INFO(gpu_eu_count_per_subslice, std::uint32_t);
__WEFT_INFO(gpu_hw_threads_per_eu, std::uint32_t);
}  // namespace ext::intel::info::device

namespace ext::oneapi::experimental::info::device {
__WEFT_INFO(architecture, experimental::architecture);
__WEFT_INFO(image_row_pitch_align, std::uint32_t);
__WEFT_INFO(max_image_linear_width, size_t);
__WEFT_INFO(max_image_linear_height, size_t);
__WEFT_INFO(max_image_linear_row_pitch, size_t);
}  // namespace ext::oneapi::experimental::info::device

namespace ext::codeplay::experimental::info::device {
__WEFT_INFO(max_registers_per_work_group, std::uint32_t);
}

}  // namespace sycl

#undef __WEFT_VECTOR_WIDTHS
#undef __WEFT_ATOMIC_CAPABILITIES
#undef __WEFT_INFO
