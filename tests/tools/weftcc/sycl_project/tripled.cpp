#include "parts.hpp"

SYCL_EXTERNAL int tripled(int value) { return 3 * value; }
