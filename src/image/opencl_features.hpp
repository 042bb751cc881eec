#pragma once

#include <array>
#include <cstdint>
#include <string_view>

/// What Weft's OpenCL C offers. The compiler enables, and devices report, exactly these.
namespace weft::image {

inline constexpr auto opencl_extensions = std::to_array<std::string_view>({
    "cl_khr_byte_addressable_store",
    "cl_khr_fp64",
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",
    "cl_khr_int64_base_atomics",
    "cl_khr_int64_extended_atomics",
});

/// Optional features of OpenCL C 3.0.
inline constexpr auto opencl_c_features = std::to_array<std::string_view>({
    "__opencl_c_fp64",
    "__opencl_c_int64",
    "__opencl_c_atomic_order_acq_rel",
    "__opencl_c_atomic_order_seq_cst",
    "__opencl_c_atomic_scope_device",
    "__opencl_c_atomic_scope_all_devices",
});

struct OpenClVersion {
  std::uint32_t major;
  std::uint32_t minor;
};

/// Versions of OpenCL C that are supported in full.
inline constexpr auto opencl_c_versions =
    std::to_array<OpenClVersion>({{1, 0}, {1, 1}, {1, 2}, {3, 0}});

}  // namespace weft::image
