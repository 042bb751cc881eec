// oneAPI's math functions for bfloat16. They are SYCL's own, which take every floating-point type.
#pragma once

#include <sycl/builtins/math.hpp>
#include <sycl/builtins/relational.hpp>
#include <sycl/ext/oneapi/bfloat16.hpp>

#define SYCL_EXT_ONEAPI_BFLOAT16_MATH_FUNCTIONS 1

// Revisions of the extension differ in the namespace.
#define __WEFT_IN_BOTH(name) \
  using sycl::name;          \
  namespace experimental {   \
  using sycl::name;          \
  }

namespace sycl::ext::oneapi {

__WEFT_IN_BOTH(ceil)
__WEFT_IN_BOTH(cos)
__WEFT_IN_BOTH(exp)
__WEFT_IN_BOTH(exp10)
__WEFT_IN_BOTH(exp2)
__WEFT_IN_BOTH(fabs)
__WEFT_IN_BOTH(floor)
__WEFT_IN_BOTH(fma)
__WEFT_IN_BOTH(fmax)
__WEFT_IN_BOTH(fmin)
__WEFT_IN_BOTH(isnan)
__WEFT_IN_BOTH(log)
__WEFT_IN_BOTH(log10)
__WEFT_IN_BOTH(log2)
__WEFT_IN_BOTH(rint)
__WEFT_IN_BOTH(rsqrt)
__WEFT_IN_BOTH(sin)
__WEFT_IN_BOTH(sqrt)
__WEFT_IN_BOTH(trunc)

}  // namespace sycl::ext::oneapi

#undef __WEFT_IN_BOTH
