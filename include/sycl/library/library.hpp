// Atomics, function objects, and the functions and algorithms of groups.
#pragma once

#include <sycl/ext/oneapi/kernels.hpp>
#include <sycl/library/atomic_ref.hpp>
#include <sycl/library/group_algorithms.hpp>
#include <sycl/library/legacy_atomic.hpp>
