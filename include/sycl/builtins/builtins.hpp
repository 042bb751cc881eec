// SYCL's built-in functions, for the host and for kernels.
#pragma once

#include <sycl/builtins/common.hpp>
#include <sycl/builtins/geometric.hpp>
#include <sycl/builtins/integer.hpp>
#include <sycl/builtins/math.hpp>
#include <sycl/builtins/relational.hpp>
#include <sycl/ext/oneapi/bfloat16_math.hpp>
#include <sycl/ext/oneapi/experimental/builtins.hpp>
#include <sycl/types/types.hpp>
