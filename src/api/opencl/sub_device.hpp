#pragma once

#include <vector>

#include "api/opencl/platform.hpp"

/// A sub-device is its parent with a limit on the threads that one launch may use. It is never
/// freed, so other objects need not count their uses of it. A released one is handed out again.
namespace weft::opencl {

bool is_sub_device(cl_device_id device);

cl_uint compute_units_of(cl_device_id device);
/// How many parts it can have, or 0.
cl_uint most_parts_of(cl_device_id device);
/// The properties that it was made with, which are none for a whole device.
std::vector<cl_device_partition_property> partition_of(cl_device_id device);
cl_uint references_to(cl_device_id device);

}  // namespace weft::opencl
