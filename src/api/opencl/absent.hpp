#pragma once

#include "api/opencl/cl.hpp"

namespace weft::opencl {

/// Fills in the entry points of features that Weft lacks. Each checks its first handle, then names
/// the feature and returns what OpenCL 3.0 prescribes for a device without it.
void add_absent_features(cl_icd_dispatch& table);

}  // namespace weft::opencl
