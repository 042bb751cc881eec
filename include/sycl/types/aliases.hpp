// The short names of vectors and math arrays, such as float4 and mfloat4.
#pragma once

#include <cstdint>
#include <sycl/types/scalars.hpp>
#include <sycl/types/traits.hpp>

namespace sycl {

#define __WEFT_SIZES(Template, name, T) \
  using name##2 = Template<T, 2>;       \
  using name##3 = Template<T, 3>;       \
  using name##4 = Template<T, 4>;       \
  using name##8 = Template<T, 8>;       \
  using name##16 = Template<T, 16>;
#define __WEFT_ALIASES(name)                 \
  __WEFT_SIZES(vec, name, opencl::cl_##name) \
  __WEFT_SIZES(marray, m##name, opencl::cl_##name)

__WEFT_ALIASES(char)
__WEFT_ALIASES(uchar)
__WEFT_ALIASES(short)
__WEFT_ALIASES(ushort)
__WEFT_ALIASES(int)
__WEFT_ALIASES(uint)
__WEFT_ALIASES(long)
__WEFT_ALIASES(ulong)
__WEFT_ALIASES(half)
__WEFT_ALIASES(float)
__WEFT_ALIASES(double)
__WEFT_SIZES(marray, mbool, bool)

// From SYCL 1.2.1.
__WEFT_SIZES(vec, schar, schar)
__WEFT_SIZES(vec, longlong, longlong)
__WEFT_SIZES(vec, ulonglong, ulonglong)

#undef __WEFT_ALIASES
#undef __WEFT_SIZES

}  // namespace sycl
