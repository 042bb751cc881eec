#pragma once

#include <exception>

#include "api/sycl/object.hpp"
#include "runtime/refusal.hpp"
#include "runtime/trace/trace.hpp"

/// Where the library's exceptions become failures for the headers to throw.
namespace weft::sycl {

/// A call that SYCL's rules forbid, with the code that they give it.
using Refusal = runtime::RefusalWith<errc>;
using runtime::refuse;
using runtime::require;

/// It lasts until the thread's next failure.
abi::Result failure_from(const std::exception_ptr& error, Object* context = nullptr) noexcept;

template <std::invocable Body>
abi::Result boundary(Body body, const char* entry = __builtin_FUNCTION()) noexcept {
  const trace::CallScope traced(entry);
  try {
    body();
    return nullptr;
  } catch (...) {
    return failure_from(std::current_exception());
  }
}

/// The headers see to the type. Only an object that was moved from is null.
template <class T = Object>
T& unwrap(abi::Object* object) {
  require(object != nullptr, errc::invalid, "this object has been moved from");
  return *static_cast<T*>(object);
}

/// Null if `object` is of another kind.
template <class T>
T* as(abi::Object* object) {
  return dynamic_cast<T*>(&unwrap(object));
}

}  // namespace weft::sycl
