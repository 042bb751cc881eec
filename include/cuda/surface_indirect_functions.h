/* How device code reads and writes a surface object. Each x is in bytes. */
#pragma once

#if defined(__CUDACC__) && defined(__CUDA__)
#include "detail/intrinsics.h"
#include "detail/texels.h"

namespace __weft {

template <class T>
__WEFT_DEVICE unsigned surface_bytes() {
  static_assert(16 % sizeof(T) == 0, "a surface is accessed 1, 2, 4, 8 or 16 bytes at a time");
  return sizeof(T);
}

}  // namespace __weft

#define __WEFT_LIST(...) __VA_ARGS__
#define __WEFT_PLACE(parameters)                       \
  cudaSurfaceObject_t surface, __WEFT_LIST parameters, \
      cudaSurfaceBoundaryMode boundary = cudaBoundaryModeTrap

#define __WEFT_SURFACE(name, form, parameters, ...)                                              \
  template <class T>                                                                             \
  __WEFT_DEVICE void name##read(T* value, __WEFT_PLACE(parameters)) {                            \
    const __weft_words raw =                                                                     \
        __weft_surface_load(surface, form, boundary, __weft::surface_bytes<T>(), __VA_ARGS__);   \
    __builtin_memcpy((void*)value, &raw, sizeof(T));                                             \
  }                                                                                              \
  template <class T>                                                                             \
  __WEFT_DEVICE T name##read(__WEFT_PLACE(parameters)) {                                         \
    const __weft_words raw =                                                                     \
        __weft_surface_load(surface, form, boundary, __weft::surface_bytes<T>(), __VA_ARGS__);   \
    T value;                                                                                     \
    __builtin_memcpy((void*)&value, &raw, sizeof(T));                                            \
    return value;                                                                                \
  }                                                                                              \
  template <class T>                                                                             \
  __WEFT_DEVICE void name##write(T value, __WEFT_PLACE(parameters)) {                            \
    __weft_words raw = 0;                                                                        \
    __builtin_memcpy(&raw, (const void*)&value, sizeof(T));                                      \
    __weft_surface_store(surface, form, boundary, __weft::surface_bytes<T>(), __VA_ARGS__, raw); \
  }

__WEFT_SURFACE(surf1D, 1, (int x), x, 0, 0)
__WEFT_SURFACE(surf2D, 2, (int x, int y), x, y, 0)
__WEFT_SURFACE(surf3D, 3, (int x, int y, int z), x, y, z)
__WEFT_SURFACE(surf1DLayered, 1 | __weft::layered_form, (int x, int layer), x, 0, layer)
__WEFT_SURFACE(surf2DLayered, 2 | __weft::layered_form, (int x, int y, int layer), x, y, layer)
__WEFT_SURFACE(surfCubemap, 2 | __weft::layered_form, (int x, int y, int face), x, y, face)
__WEFT_SURFACE(surfCubemapLayered, 2 | __weft::layered_form, (int x, int y, int face), x, y, face)

#undef __WEFT_LIST
#undef __WEFT_PLACE
#undef __WEFT_SURFACE
#endif
