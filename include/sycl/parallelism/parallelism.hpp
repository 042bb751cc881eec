// "Expressing parallelism through kernels", but for the handler.
#pragma once

#include <sycl/parallelism/forms.hpp>
#include <sycl/parallelism/reduction.hpp>
