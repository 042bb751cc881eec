// sycl_ext_oneapi_free_function_queries
#pragma once

#include <sycl/parallelism/nd_item.hpp>

#define SYCL_EXT_ONEAPI_FREE_FUNCTION_QUERIES 1

namespace sycl::ext::oneapi::this_work_item {

template <int Dimensions>
__WEFT_THIN nd_item<Dimensions> get_nd_item() {
  return sycl::detail::this_nd_item<Dimensions>();
}

template <int Dimensions>
__WEFT_THIN group<Dimensions> get_work_group() {
  return sycl::detail::this_group<Dimensions>();
}

__WEFT_THIN sub_group get_sub_group() { return sycl::detail::this_sub_group(); }

}  // namespace sycl::ext::oneapi::this_work_item
