#pragma once

#include <fmt/core.h>

#include <exception>
#include <stdexcept>

#include "api/sycl/object.hpp"
#include "runtime/trace/trace.hpp"

/// Where the library's exceptions become failures for the headers to throw.
namespace weft::sycl {

/// A call that SYCL's rules forbid, with the code that they give it.
class Refusal : public std::runtime_error {
 public:
  Refusal(errc code, const std::string& message) : std::runtime_error(message), code_(code) {}
  [[nodiscard]] errc code() const { return code_; }

 private:
  errc code_;
};

template <class... Args>
[[noreturn]] void refuse(errc code, fmt::format_string<Args...> format, Args&&... args) {
  throw Refusal(code, fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
void require(bool holds, errc code, fmt::format_string<Args...> format, Args&&... args) {
  if (!holds) [[unlikely]] {
    refuse(code, format, std::forward<Args>(args)...);
  }
}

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
