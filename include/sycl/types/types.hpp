// SYCL's data types.
#pragma once

#include <sycl/types/half.hpp>
#include <sycl/types/scalars.hpp>
#include <sycl/types/traits.hpp>
