#pragma once

#include <cstddef>
#include <type_traits>

#include "api/opencl/cl.hpp"
#include "runtime/refusal.hpp"
#include "runtime/trace/trace.hpp"

/// Inside an entry point, errors are exceptions. Here they become codes and explanations.
namespace weft::opencl {

using Refusal = runtime::RefusalWith<cl_int>;
using runtime::refuse;
using runtime::require;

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
