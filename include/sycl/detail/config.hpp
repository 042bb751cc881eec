// What the pass and the compiler change. Without -fsycl the headers still give the host's API, in
// any C++17 compiler, but kernels cannot be launched.
#pragma once

#include <cstddef>
#include <cstdint>

#if __cplusplus < 201703L
#error "SYCL needs C++17 or later"
#endif

#ifndef SYCL_LANGUAGE_VERSION
#define SYCL_LANGUAGE_VERSION 202012L
#endif
#define SYCL_IMPLEMENTATION_WEFT 1
#define SYCL_FEATURE_SET_REDUCED 1

#ifdef __SYCL_DEVICE_ONLY__
#define SYCL_EXTERNAL [[clang::sycl_external]]
#define __WEFT_LOCAL __attribute__((opencl_local))
#else
#define SYCL_EXTERNAL
#define __WEFT_LOCAL
#endif

// For the thin functions that kernels call. `nodebug` makes errors and reports point at the
// caller's line.
#ifdef __SYCL_DEVICE_ONLY__
#define __WEFT_THIN inline __attribute__((always_inline, nodebug))
#else
#define __WEFT_THIN inline
#endif

// For functions that few programs call. As a template, one instantiates nothing until it is used.
#define __WEFT_ON_DEMAND template <int = 0>

// Before a macro's argument, it drops the brackets that let that hold commas.
#define __WEFT_SPREAD(...) __VA_ARGS__

namespace sycl {

using std::size_t;

namespace detail {

/// On every device. Scratch memory in kernels is sized by them.
inline constexpr unsigned most_group_items = 1024;
inline constexpr unsigned sub_group_lanes = 32;

}  // namespace detail
}  // namespace sycl
