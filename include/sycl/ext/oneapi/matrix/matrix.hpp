// sycl_ext_oneapi_matrix, with the types and shapes of NVIDIA's tensor cores on every device.
#pragma once

#include <sycl/ext/oneapi/matrix/joint_matrix.hpp>
#include <sycl/ext/oneapi/matrix/queries.hpp>

#define SYCL_EXT_ONEAPI_MATRIX 1
