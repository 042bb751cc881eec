#pragma once

/// One queue, event or allocation, seen from CUDA, OpenCL and SYCL.
///
///     auto queue = weft::interop::view_as<sycl::queue>(stream);
///     auto commands = weft::interop::view_as<cl_command_queue>(stream);
///     auto buffer = weft::interop::view_as<cl_mem>(pointer, bytes, commands);
///
/// A view is a new handle, which is released as any other of its language, before or after what it
/// shows. This header needs no language's own. Link with -lweft-interop.

#include <stdexcept>
#include <type_traits>
#include <weft/interop/abi.hpp>

struct CUevent_st;
struct CUstream_st;
struct _cl_command_queue;
struct _cl_context;
struct _cl_event;
struct _cl_mem;

namespace weft::interop {

class Error : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

namespace detail {

enum class Kind : std::uint8_t { other, queue, event };

template <class T, class = void>
struct Traits {
  static constexpr Kind kind = Kind::other;
};

template <class T, Kind Of, abi::Language In>
struct PointerTraits {
  static constexpr Kind kind = Of;
  static constexpr abi::Language language = In;

  static void* handle_of(T value) { return value; }
  static T adopt(void* handle) { return static_cast<T>(handle); }
};

template <>
struct Traits<CUstream_st*> : PointerTraits<CUstream_st*, Kind::queue, abi::Language::cuda> {};
template <>
struct Traits<CUevent_st*> : PointerTraits<CUevent_st*, Kind::event, abi::Language::cuda> {};
template <>
struct Traits<_cl_command_queue*>
    : PointerTraits<_cl_command_queue*, Kind::queue, abi::Language::opencl> {};
template <>
struct Traits<_cl_event*> : PointerTraits<_cl_event*, Kind::event, abi::Language::opencl> {};

template <class T, class = void>
inline constexpr Kind sycl_kind = Kind::event;
template <class T>
inline constexpr Kind sycl_kind<T, std::void_t<typename T::weft_events>> = Kind::queue;

template <class T>
struct Traits<T, std::void_t<decltype(T::weft_adopt(nullptr))>> {
  static constexpr Kind kind = sycl_kind<T>;
  static constexpr abi::Language language = abi::Language::sycl;

  static void* handle_of(const T& value) {
    if constexpr (kind == Kind::queue) {
      return value.weft_queue();
    } else {
      return value.weft_event();
    }
  }
  static T adopt(void* handle) { return T::weft_adopt(handle); }
};

/// Calls a function whose last argument is its result.
template <class Function, class... Arguments>
void* get(Function function, Arguments... arguments) {
  void* result = nullptr;
  if (const abi::Result reason = function(arguments..., &result)) {
    throw Error(reason);
  }
  return result;
}

template <class To, class From>
To view(const From& original, _cl_context* context) {
  constexpr Kind kind = Traits<From>::kind;
  static_assert(kind != Kind::other && kind == Traits<To>::kind,
                "view_as makes a queue of a queue (cudaStream_t, cl_command_queue or sycl::queue) "
                "and an event of an event (cudaEvent_t, cl_event or sycl::event)");
  return Traits<To>::adopt(
      get(kind == Kind::queue ? abi::weft_interop_view_queue : abi::weft_interop_view_event,
          abi::Handle{Traits<From>::language, Traits<From>::handle_of(original)},
          Traits<To>::language, context));
}

}  // namespace detail

/// A queue or an event. A cl_command_queue gets a new context, and a sycl::queue the default one.
template <class To, class From>
[[nodiscard]] To view_as(const From& original) {
  static_assert(!std::is_same_v<To, _cl_event*>,
                "a cl_event needs a context: view_as<cl_event>(event, context)");
  return detail::view<To>(original, nullptr);
}

/// A cl_command_queue or a cl_event, in that context.
template <class To, class From>
[[nodiscard]] To view_as(const From& original, _cl_context* context) {
  static_assert(std::is_same_v<To, _cl_command_queue*> || std::is_same_v<To, _cl_event*>,
                "only a cl_command_queue or a cl_event takes a cl_context");
  return detail::view<To>(original, context);
}

/// CUDA or USM memory as a cl_mem, for the device and the context of `queue`.
template <class To>
[[nodiscard]] To view_as(void* start, std::size_t bytes, _cl_command_queue* queue) {
  static_assert(std::is_same_v<To, _cl_mem*>, "memory is viewed as a cl_mem");
  return static_cast<To>(detail::get(abi::weft_interop_view_memory, start, bytes, queue));
}

/// A cl_mem as a pointer, on the device of `queue`, which it waits for. The pointer is valid for as
/// long as the buffer, and is not to be freed.
template <class To>
[[nodiscard]] To view_as(_cl_mem* buffer, _cl_command_queue* queue) {
  static_assert(std::is_pointer_v<To>, "a cl_mem is viewed as a pointer");
  return static_cast<To>(detail::get(abi::weft_interop_find_address, buffer, queue));
}

}  // namespace weft::interop
