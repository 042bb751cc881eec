// oneAPI's printf, for the host and for kernels.
#pragma once

#include <sycl/types/traits.hpp>
#include <type_traits>

namespace sycl::ext::oneapi::experimental {

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
#pragma GCC diagnostic ignored "-Wformat-security"

template <class... Arguments>
__WEFT_THIN int printf(const char* format, Arguments... arguments) {
  static_assert((std::is_scalar_v<sycl::detail::Widened<Arguments>> && ...),
                "printf takes numbers and pointers: print a vector's elements one by one");
  return __builtin_printf(format, static_cast<sycl::detail::Widened<Arguments>>(arguments)...);
}

#pragma GCC diagnostic pop

}  // namespace sycl::ext::oneapi::experimental
