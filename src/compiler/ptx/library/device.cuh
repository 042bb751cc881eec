// What the parts of the GPU's library share. It is CUDA for Clang alone, without NVIDIA's headers.
#pragma once

#ifdef __CUDA__
#define DEVICE __attribute__((device))
#else
#define DEVICE
#endif
#define HELPER static inline DEVICE __attribute__((always_inline))

/// The form of a function that the headers make a template, so that programs can replace it.
#define REPLACEABLE(Result, name, ...) \
  template <int>                       \
  DEVICE Result name(__VA_ARGS__);     \
  template <>                          \
  DEVICE Result name<0>(__VA_ARGS__)
