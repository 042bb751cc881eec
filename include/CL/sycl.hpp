// SYCL 1.2.1's name for the header, and for the namespace.
#pragma once

#include <sycl/sycl.hpp>

namespace cl {
namespace sycl = ::sycl;
}
