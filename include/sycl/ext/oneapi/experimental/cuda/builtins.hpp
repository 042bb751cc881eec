// sycl_ext_oneapi_cuda_tex_cache_read
#pragma once

#include <sycl/detail/config.hpp>

#define SYCL_EXT_ONEAPI_CUDA_TEX_CACHE_READ 1

/// CUDA's, whose loads the compiler sends through a GPU's read-only cache.
template <class T>
__WEFT_THIN T __ldg(const T* from) {
  return *from;
}

namespace sycl::ext::oneapi::experimental::cuda {

template <class T>
__WEFT_THIN T ldg(const T* from) {
  return ::__ldg<T>(from);
}

}  // namespace sycl::ext::oneapi::experimental::cuda
