// The native types. On both of Weft's backends, they are the handles of its CUDA runtime.
#pragma once

#include <iosfwd>
#include <sycl/detail/glue.hpp>
#include <sycl/runtime/enums.hpp>

struct CUevent_st;
struct CUstream_st;

namespace sycl {

class device;
class event;
class queue;

namespace detail {

template <class T>
struct NativeOf;
template <>
struct NativeOf<queue> {
  using Type = CUstream_st*;
};
template <>
struct NativeOf<event> {
  using Type = CUevent_st*;
};
template <>
struct NativeOf<device> {
  using Type = int;
};

}  // namespace detail

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, backend which) {
  constexpr const char* names[] = {"ext_weft_cpu", "ext_oneapi_cuda", "opencl",
                                   "ext_oneapi_level_zero", "ext_oneapi_hip"};
  return out << names[static_cast<int>(which)];
}

template <backend Backend>
class backend_traits {
  static_assert(Backend == backend::ext_weft_cpu || Backend == backend::ext_oneapi_cuda,
                "Weft does not have this backend. For OpenCL's handles, see <weft/interop.hpp>");

 public:
  template <class T>
  using input_type = typename detail::NativeOf<T>::Type;
  template <class T>
  using return_type = input_type<T>;
};

template <backend Backend, class T>
using backend_input_t = typename backend_traits<Backend>::template input_type<T>;
template <backend Backend, class T>
using backend_return_t = typename backend_traits<Backend>::template return_type<T>;

}  // namespace sycl
