#pragma once

#include <sycl/sycl.hpp>

SYCL_EXTERNAL int tripled(int value);

/// Has a kernel write 42.
void answer(sycl::queue& queue, int* value);
