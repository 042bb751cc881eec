#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "api/opencl/cl.hpp"
#include "runtime/trace/trace.hpp"

/// Inside an entry point, errors are exceptions. Here they become codes and explanations.
namespace weft::opencl {

class Refusal : public std::runtime_error {
 public:
  Refusal(cl_int code, const std::string& reason) : std::runtime_error(reason), code_(code) {}

  [[nodiscard]] cl_int code() const { return code_; }

 private:
  cl_int code_;
};

[[noreturn]] void throw_refusal(cl_int code, fmt::string_view format, fmt::format_args arguments);

template <class... Args>
[[noreturn, gnu::cold, gnu::noinline]] void refuse(cl_int code, fmt::format_string<Args...> format,
                                                   Args&&... args) {
  throw_refusal(code, format, fmt::make_format_args(args...));
}

template <class... Args>
void require(bool condition, cl_int code, fmt::format_string<Args...> format, Args&&... args) {
  if (!condition) [[unlikely]] {
    refuse(code, format, std::forward<Args>(args)...);
  }
}

/// Many calls take a list as a count and a pointer, and want both or neither.
inline void require_list(cl_uint count, const void* list, const char* name,
                         cl_int code = CL_INVALID_VALUE) {
  require((count == 0) == (list == nullptr), code, "{} is {}null and its count is {}", name,
          list == nullptr ? "" : "not ", count);
}

template <class Function>
void require_callback_for(Function* callback, const void* user_data) {
  require(callback != nullptr || user_data == nullptr, CL_INVALID_VALUE,
          "there is user_data but no callback");
}

/// Explains the exception being handled, in the log and to the context of `subject`, which may be
/// any handle, valid or not. Returns its code.
cl_int report_exception(const char* entry, const void* subject) noexcept;

template <class Body>
cl_int boundary(const char* entry, const void* subject, Body body) noexcept {
  const trace::CallScope traced(entry);
  try {
    body();
    return CL_SUCCESS;
  } catch (...) {
    return report_exception(entry, subject);
  }
}

/// For an entry point that returns what it makes, and its code through a pointer.
template <class Body>
std::invoke_result_t<Body> boundary(const char* entry, const void* subject, cl_int* code,
                                    Body body) noexcept {
  std::invoke_result_t<Body> made = nullptr;
  const cl_int result = boundary(entry, subject, [&] { made = body(); });
  if (code != nullptr) {
    *code = result;
  }
  return made;
}

}  // namespace weft::opencl
