// sycl_ext_oneapi_local_memory
#pragma once

#include <new>
#include <sycl/memory/multi_ptr.hpp>
#include <sycl/parallelism/group.hpp>

#define SYCL_EXT_ONEAPI_LOCAL_MEMORY 1

/// The compiler gives each call of a function that names this a variable of its own.
template <class T>
alignas(T) __WEFT_LOCAL unsigned char __weft_local_of_call[sizeof(T)];

namespace sycl::ext::oneapi {

template <class T, int Dimensions, class... Arguments>
__WEFT_THIN local_ptr<T> group_local_memory(group<Dimensions> g, Arguments&&... arguments) {
  static_assert(std::is_trivially_destructible_v<T>, "nothing destroys a group's local memory");
  void* const memory = __weft_local_of_call<T>;
  if (g.leader()) {
    if constexpr (std::is_constructible_v<T, Arguments...> && !std::is_array_v<T>) {
      ::new (memory) T(static_cast<Arguments&&>(arguments)...);
    } else {
      ::new (memory) T{static_cast<Arguments&&>(arguments)...};
    }
  }
  __weft_barrier();
  return static_cast<T*>(memory);
}

template <class T, int Dimensions>
__WEFT_THIN local_ptr<T> group_local_memory_for_overwrite([[maybe_unused]] group<Dimensions> g) {
  static_assert(std::is_trivially_destructible_v<T>, "nothing destroys a group's local memory");
  void* const memory = __weft_local_of_call<T>;
  if constexpr (!std::is_trivially_default_constructible_v<T>) {
    if (g.leader()) ::new (memory) T;
    __weft_barrier();
  }
  return static_cast<T*>(memory);
}

}  // namespace sycl::ext::oneapi
