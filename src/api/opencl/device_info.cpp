// clGetDeviceInfo. Each function answers one group of queries and passes the rest to the next.

#include <algorithm>
#include <array>

#include "api/opencl/answer.hpp"
#include "api/opencl/extensions.hpp"
#include "api/opencl/image.hpp"
#include "api/opencl/platform.hpp"
#include "api/opencl/pointers.hpp"
#include "api/opencl/queue.hpp"
#include "api/opencl/sub_device.hpp"
#include "base/version.hpp"
#include "core/device_uuid.hpp"
#include "image/opencl_features.hpp"
#include "runtime/spirv_translator.hpp"

namespace weft::opencl {
namespace {

// Weft has no such limits, but programs size their data by what is reported.
constexpr std::size_t parameter_bytes = 4096;
constexpr cl_uint constant_arguments = 64;
constexpr cl_uint image_arguments = 128;
constexpr cl_uint sampler_arguments = 32;
constexpr std::size_t variable_bytes = std::size_t{128} << 20;
constexpr cl_ulong constant_buffer_bytes = cl_ulong{128} << 20;
constexpr std::size_t print_buffer_bytes = std::size_t{16} << 20;

constexpr cl_device_fp_config float_abilities =
    CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_FMA;

constexpr cl_device_atomic_capabilities atomic_abilities =
    CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
    CL_DEVICE_ATOMIC_ORDER_SEQ_CST | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
    CL_DEVICE_ATOMIC_SCOPE_DEVICE | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES;

std::vector<cl_name_version> language_versions() {
  std::vector<cl_name_version> list;
  list.reserve(image::opencl_c_versions.size());
  for (const auto& [major, minor] : image::opencl_c_versions) {
    list.push_back(name_and_version("OpenCL C", CL_MAKE_VERSION(major, minor, 0)));
  }
  return list;
}

std::vector<cl_name_version> il_versions() {
  std::vector<cl_name_version> list;
  for (unsigned minor = 0; runtime::can_translate_spirv() && minor <= runtime::last_spirv_minor;
       ++minor) {
    list.push_back(name_and_version("SPIR-V", CL_MAKE_VERSION(1, minor, 0)));
  }
  return list;
}

std::string il_version_text() {
  std::string text;
  for (const cl_name_version& il : il_versions()) {
    text += fmt::format("{}SPIR-V_1.{}", text.empty() ? "" : " ", CL_VERSION_MINOR(il.version));
  }
  return text;
}

std::vector<cl_name_version> language_features() {
  std::vector<cl_name_version> list;
  list.reserve(image::opencl_c_features.size());
  for (const std::string_view name : image::opencl_c_features) {
    list.push_back(name_and_version(name, opencl_version));
  }
  return list;
}

/// What the specification prescribes for a device without each optional feature.
void answer_on_absent_features(cl_device_info name, const Answer& answer) {
  switch (name) {
    case CL_DEVICE_PIPE_SUPPORT:
    case CL_DEVICE_ERROR_CORRECTION_SUPPORT:
    case CL_DEVICE_MAX_PIPE_ARGS:
    case CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS:
    case CL_DEVICE_PIPE_MAX_PACKET_SIZE:
    case CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE:
    case CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE:
    case CL_DEVICE_MAX_ON_DEVICE_QUEUES:
    case CL_DEVICE_MAX_ON_DEVICE_EVENTS:
    case CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT:
    case CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT:
    case CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT:
      return answer.value<cl_uint>(0);
    case CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES:
    case CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES:
    case CL_DEVICE_PARTITION_AFFINITY_DOMAIN:
      static_assert(sizeof(std::size_t) == sizeof(cl_bitfield));
      return answer.value<cl_bitfield>(0);
    case CL_DEVICE_BUILT_IN_KERNELS:
      return answer.text("");
    case CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION:
      return answer.nothing();
    default:
      refuse_query(name);
  }
}

void answer_on_language(cl_device_info name, const Answer& answer) {
  switch (name) {
    case CL_DEVICE_PROFILE:
      return answer.text("FULL_PROFILE");
    case CL_DEVICE_VERSION:
      return answer.text(version_text());
    case CL_DEVICE_NUMERIC_VERSION:
      return answer.value<cl_version>(opencl_version);
    case CL_DRIVER_VERSION:
      return answer.text(version());
    case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED:
      return answer.text("v0000-01-01-00");  // The form for "none".
    case CL_DEVICE_OPENCL_C_VERSION:
      return answer.text("OpenCL C 1.2 Weft");
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
      return answer.list(language_versions());
    case CL_DEVICE_OPENCL_C_FEATURES:
      return answer.list(language_features());
    case CL_DEVICE_EXTENSIONS:
      return answer.text(names_of(extensions()));
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
      return answer.list(extensions());
    case CL_DEVICE_AVAILABLE:
    case CL_DEVICE_COMPILER_AVAILABLE:
    case CL_DEVICE_LINKER_AVAILABLE:
    case CL_DEVICE_ENDIAN_LITTLE:
    case CL_DEVICE_PREFERRED_INTEROP_USER_SYNC:
    case CL_DEVICE_IMAGE_SUPPORT:
    case CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS:
    case CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT:
    case CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT:
    case CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT:
      return answer.value<cl_bool>(CL_TRUE);
    case CL_DEVICE_ADDRESS_BITS:
      return answer.value<cl_uint>(64);
    case CL_DEVICE_IL_VERSION:
      return answer.text(il_version_text());
    case CL_DEVICE_ILS_WITH_VERSION:
      return answer.list(il_versions());
    case CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE:
    case CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE:
      return answer.value<std::size_t>(variable_bytes);
    case CL_DEVICE_HALF_FP_CONFIG:
      return answer.value<cl_device_fp_config>(float_abilities);
    case CL_DEVICE_SINGLE_FP_CONFIG:
      return answer.value<cl_device_fp_config>(float_abilities |
                                               CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
    case CL_DEVICE_DOUBLE_FP_CONFIG:
      // cl_khr_fp64 demands these roundings, which a kernel can ask for only in conversions.
      return answer.value<cl_device_fp_config>(float_abilities | CL_FP_ROUND_TO_ZERO |
                                               CL_FP_ROUND_TO_INF);
    case CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES:
      return answer.value<cl_device_atomic_capabilities>(atomic_abilities);
    case CL_DEVICE_ATOMIC_FENCE_CAPABILITIES:
      return answer.value<cl_device_atomic_capabilities>(atomic_abilities |
                                                         CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM);
    case CL_DEVICE_EXECUTION_CAPABILITIES:
      return answer.value<cl_device_exec_capabilities>(CL_EXEC_KERNEL);
    case CL_DEVICE_QUEUE_ON_HOST_PROPERTIES:
      return answer.value<cl_command_queue_properties>(Queue::supported_properties);
    case CL_DEVICE_PROFILING_TIMER_RESOLUTION:
      return answer.value<std::size_t>(1);
    case CL_DEVICE_MAX_PARAMETER_SIZE:
      return answer.value<std::size_t>(parameter_bytes);
    case CL_DEVICE_MAX_CONSTANT_ARGS:
      return answer.value<cl_uint>(constant_arguments);
    case CL_DEVICE_PRINTF_BUFFER_SIZE:
      return answer.value<std::size_t>(print_buffer_bytes);
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE:
      return answer.value<cl_uint>(1);  // The compiler fills vectors with work-items.
    default:
      return answer_on_absent_features(name, answer);
  }
}

void answer_on_extensions(core::Device& device, cl_device_info name, const Answer& answer) {
  switch (name) {
    case CL_DEVICE_SVM_CAPABILITIES:
      return answer.value<cl_device_svm_capabilities>(svm_abilities_of(device));
    case CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL:
    case CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL:
    case CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:
    case CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:
    case CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL:
      return answer.value<cl_bitfield>(usm_abilities_of(device, name));
    case CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR:
      return answer.value<cl_bitfield>(CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR);
    case CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR:
      return answer.value<cl_command_queue_properties>(Queue::supported_properties);
    case CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR:
      return answer.value<cl_command_queue_properties>(0);
    case CL_DEVICE_UUID_KHR:
      return answer.list(core::uuid_of(device));
    case CL_DRIVER_UUID_KHR:
      return answer.list(core::uuid_from(version_text()));
    case CL_DEVICE_LUID_KHR:  // Only Windows has these three.
      return answer.list(std::array<cl_uchar, CL_LUID_SIZE_KHR>{});
    case CL_DEVICE_LUID_VALID_KHR:
    case CL_DEVICE_NODE_MASK_KHR:
      return answer.value<cl_uint>(0);
    default:
      return answer_on_language(name, answer);
  }
}

void answer_on_images(core::Device& device, cl_device_info name, const Answer& answer) {
  switch (name) {
    case CL_DEVICE_MAX_READ_IMAGE_ARGS:
    case CL_DEVICE_MAX_WRITE_IMAGE_ARGS:
    case CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS:
      return answer.value<cl_uint>(image_arguments);
    case CL_DEVICE_MAX_SAMPLERS:
      return answer.value<cl_uint>(sampler_arguments);
    case CL_DEVICE_IMAGE_PITCH_ALIGNMENT:
      return answer.value<cl_uint>(device.limits().texture_row_alignment);
    case CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT:
      return answer.value<cl_uint>(device.limits().texture_alignment);
    case CL_DEVICE_IMAGE2D_MAX_WIDTH:
    case CL_DEVICE_IMAGE2D_MAX_HEIGHT:
      return answer.value<std::size_t>(ImageType::longest_side);
    case CL_DEVICE_IMAGE3D_MAX_WIDTH:
    case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
    case CL_DEVICE_IMAGE3D_MAX_DEPTH:
      return answer.value<std::size_t>(ImageType::longest_solid_side);
    case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE:
      return answer.value<std::size_t>(ImageType::longest_buffer);
    case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE:
      return answer.value<std::size_t>(ImageType::most_layers);
    default:
      return answer_on_extensions(device, name, answer);
  }
}

void answer_on_limits(core::Device& device, cl_device_info name, const Answer& answer) {
  const core::DeviceLimits& limits = device.limits();
  switch (name) {
    case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS:
      return answer.value<cl_uint>(3);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
      return answer.list(std::array<std::size_t, 3>{limits.group_sides[0], limits.group_sides[1],
                                                    limits.group_sides[2]});
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
      return answer.value<std::size_t>(limits.group_items);
    case CL_DEVICE_MAX_NUM_SUB_GROUPS:
      return answer.value<cl_uint>(limits.group_items / image::sub_group_items);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
      return answer.value<cl_ulong>(limits.memory_bytes);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
      return answer.value<cl_ulong>(limits.buffer_bytes);
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
      return answer.value<cl_ulong>(std::min<cl_ulong>(limits.buffer_bytes, constant_buffer_bytes));
    case CL_DEVICE_LOCAL_MEM_SIZE:
      return answer.value<cl_ulong>(limits.local_bytes);
    case CL_DEVICE_LOCAL_MEM_TYPE:
      return answer.value<cl_device_local_mem_type>(
          device.kind() == core::DeviceKind::cpu ? CL_GLOBAL : CL_LOCAL);
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN:
      return answer.value<cl_uint>(limits.buffer_alignment * 8);
    case CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE:
      return answer.value<cl_uint>(limits.buffer_alignment);
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
      return answer.value<cl_bool>(device.place() == core::host ? CL_TRUE : CL_FALSE);
    default:
      return answer_on_images(device, name, answer);
  }
}

void answer_on_hardware(core::Device& device, cl_device_info name, const Answer& answer) {
  const auto answer_lanes = [&](std::size_t element_bytes) {
    answer.value<cl_uint>(std::max<cl_uint>(device.description().vector_bytes / element_bytes, 1));
  };
  switch (name) {
    case CL_DEVICE_PLATFORM:
      return answer.value<cl_platform_id>(the_platform());
    case CL_DEVICE_TYPE:
      return answer.value<cl_device_type>(type_of(device));
    case CL_DEVICE_NAME:
      return answer.text(device.description().model);
    case CL_DEVICE_VENDOR:
      return answer.text(device.description().vendor);
    case CL_DEVICE_VENDOR_ID:
      return answer.value<cl_uint>(device.description().vendor_id);
    case CL_DEVICE_MAX_CLOCK_FREQUENCY:
      return answer.value<cl_uint>(device.description().clock_megahertz);
    case CL_DEVICE_GLOBAL_MEM_CACHE_TYPE:
      return answer.value<cl_device_mem_cache_type>(CL_READ_WRITE_CACHE);
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE:
      return answer.value<cl_ulong>(device.description().cache_bytes);
    case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE:
      return answer.value<cl_uint>(device.description().cache_line_bytes);
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
      return answer.value<std::size_t>(device.description().group_multiple);
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR:
      return answer_lanes(1);
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF:
      return answer_lanes(2);
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_INT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT:
      return answer_lanes(4);
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE:
      return answer_lanes(8);
    default:
      return answer_on_limits(device, name, answer);
  }
}

void answer_on_parts(cl_device_id device, cl_device_info name, const Answer& answer) {
  using Partitions = std::vector<cl_device_partition_property>;
  switch (name) {
    case CL_DEVICE_MAX_COMPUTE_UNITS:
      return answer.value<cl_uint>(compute_units_of(device));
    case CL_DEVICE_REFERENCE_COUNT:
      return answer.value<cl_uint>(references_to(device));
    case CL_DEVICE_PARENT_DEVICE:
      return answer.value<cl_device_id>(device->parent);
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES:
      return answer.value<cl_uint>(most_parts_of(device));
    case CL_DEVICE_PARTITION_PROPERTIES:
      return answer.list(most_parts_of(device) == 0 ? Partitions{0}
                                                    : Partitions{CL_DEVICE_PARTITION_EQUALLY,
                                                                 CL_DEVICE_PARTITION_BY_COUNTS});
    case CL_DEVICE_PARTITION_TYPE:
      return answer.list(partition_of(device));
    default:
      return answer_on_hardware(*device->core, name, answer);
  }
}

}  // namespace
}  // namespace weft::opencl

using namespace weft::opencl;

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t capacity, void* value,
                       size_t* size) {
  return boundary(__func__, nullptr, [&] {
    unwrap_device(device);
    answer_on_parts(device, name, {capacity, value, size});
  });
}
