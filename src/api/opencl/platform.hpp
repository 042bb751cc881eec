#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "api/opencl/cl.hpp"
#include "core/device.hpp"

struct _cl_platform_id {
  const cl_icd_dispatch* dispatch;
};

struct _cl_device_id {
  const cl_icd_dispatch* dispatch;
  weft::core::Device* core;
  // Only for a sub-device.
  cl_device_id parent = nullptr;
  cl_uint share = 0;  ///< Of the compute units.
};

/// The platform and its devices, which live as long as the process.
namespace weft::opencl {

cl_platform_id the_platform();
/// Null stands for Weft's, since a loader has already chosen it.
void require_platform(cl_platform_id platform);

core::Device& unwrap_device(cl_device_id device);

/// The entry of `list` whose `key` is `device`, or else is the nearest that it is a part of.
template <class List, class Key = std::identity>
auto find_nearest(List& list, cl_device_id device, Key key = {}) {
  auto found = list.end();
  for (; device != nullptr && found == list.end(); device = device->parent) {
    found = std::ranges::find(list, device, key);
  }
  return found;
}

cl_device_id handle_of(const core::Device& device);
cl_device_type type_of(const core::Device& device);
/// Refuses a value that is no device type.
std::vector<cl_device_id> devices_of_type(cl_device_type type);

inline constexpr cl_version opencl_version = CL_MAKE_VERSION(3, 0, 0);
std::string version_text();

cl_name_version name_and_version(std::string_view name, cl_version version);
std::string names_of(std::span<const cl_name_version> list);

}  // namespace weft::opencl
