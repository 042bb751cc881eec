#include "parts.hpp"

SYCL_EXTERNAL int tripled(int value) { return 3 * value; }

SYCL_EXTERNAL int scaled(int value, sycl::kernel_handler given) {
  return value * given.get_specialization_constant<factor>();
}
