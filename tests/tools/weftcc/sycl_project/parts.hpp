#pragma once

#include <sycl/sycl.hpp>

SYCL_EXTERNAL int tripled(int value);

/// Has a kernel write 42.
void answer(sycl::queue& queue, int* value);

inline constexpr sycl::specialization_id<int> factor(1);
SYCL_EXTERNAL int scaled(int value, sycl::kernel_handler given);
