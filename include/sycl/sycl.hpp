// SYCL 2020 and oneAPI's extensions. The folders follow the specification's chapters.
#pragma once

#include <sycl/detail/hide_letters.hpp>

// Programs have come to count on these.
#include <algorithm>
#include <array>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <sstream>
#include <sycl/builtins/builtins.hpp>
#include <sycl/bundles/operations.hpp>
#include <sycl/commands/native.hpp>
#include <sycl/commands/queue.hpp>
#include <sycl/ext/oneapi/bindless_images.hpp>
#include <sycl/ext/oneapi/experimental/graph.hpp>
#include <sycl/images/images.hpp>
#include <sycl/library/library.hpp>
#include <sycl/library/stream.hpp>
#include <sycl/memory/usm_allocator.hpp>
#include <sycl/parallelism/parallelism.hpp>
#include <sycl/types/device_copyable.hpp>
#include <sycl/types/types.hpp>

// After all the others.
#include <sycl/detail/restore_letters.hpp>
