// SYCL's built-in functions, for the host and for kernels.
#pragma once

#include <sycl/types/types.hpp>
