// SYCL's data types.
#pragma once

#include <sycl/ext/oneapi/bfloat16.hpp>
#include <sycl/types/aliases.hpp>
#include <sycl/types/half.hpp>
#include <sycl/types/marray.hpp>
#include <sycl/types/scalars.hpp>
#include <sycl/types/span.hpp>
#include <sycl/types/vec.hpp>
