#pragma once

#include <array>
#include <cstdint>
#include <string_view>

/// What Weft's OpenCL C offers. The compiler enables, and devices report, exactly these.
namespace weft::image {

inline constexpr unsigned sub_group_items = 32;

/// A kernel that requires a shape leaves grids with partial groups to one with this after its name.
inline constexpr std::string_view partial_twin_suffix = ".partial";

inline constexpr auto opencl_extensions = std::to_array<std::string_view>({
    "cl_khr_byte_addressable_store",
    "cl_khr_fp16",
    "cl_khr_fp64",
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",
    "cl_khr_int64_base_atomics",
    "cl_khr_int64_extended_atomics",
    "cl_khr_3d_image_writes",
    "cl_khr_subgroups",
    "cl_khr_subgroup_ballot",
    "cl_khr_subgroup_clustered_reduce",
    "cl_khr_subgroup_extended_types",
    "cl_khr_subgroup_non_uniform_arithmetic",
    "cl_khr_subgroup_non_uniform_vote",
    "cl_khr_subgroup_rotate",
    "cl_khr_subgroup_shuffle",
    "cl_khr_subgroup_shuffle_relative",
});

/// Optional features of OpenCL C 3.0.
inline constexpr auto opencl_c_features = std::to_array<std::string_view>({
    "__opencl_c_fp64",
    "__opencl_c_int64",
    "__opencl_c_atomic_order_acq_rel",
    "__opencl_c_atomic_order_seq_cst",
    "__opencl_c_atomic_scope_device",
    "__opencl_c_atomic_scope_all_devices",
    "__opencl_c_generic_address_space",
    "__opencl_c_program_scope_global_variables",
    "__opencl_c_subgroups",
    "__opencl_c_work_group_collective_functions",
    "__opencl_c_images",
    "__opencl_c_read_write_images",
    "__opencl_c_3d_image_writes",
});

struct OpenClVersion {
  std::uint32_t major;
  std::uint32_t minor;
};

/// Versions of OpenCL C that are supported in full.
inline constexpr auto opencl_c_versions =
    std::to_array<OpenClVersion>({{1, 0}, {1, 1}, {1, 2}, {3, 0}});

}  // namespace weft::image
