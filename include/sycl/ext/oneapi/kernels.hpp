// The extensions that only concern code in kernels.
#pragma once

#include <sycl/ext/oneapi/architecture.hpp>
#include <sycl/ext/oneapi/experimental/cuda/builtins.hpp>
#include <sycl/ext/oneapi/free_function_queries.hpp>
#include <sycl/ext/oneapi/group_local_memory.hpp>
#include <sycl/ext/oneapi/matrix/matrix.hpp>
#include <sycl/ext/oneapi/non_uniform_groups.hpp>
#include <sycl/ext/oneapi/sub_group_mask.hpp>
