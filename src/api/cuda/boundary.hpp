#pragma once

#include <exception>
#include <type_traits>

#include "api/cuda/refusal.hpp"
#include "runtime/trace/trace.hpp"

/// Here the runtime API's exceptions become codes and explanations.
namespace weft::cuda {

/// Logs the exception being handled, and makes its code the thread's last error.
cudaError_t report_exception(const char* entry) noexcept;

/// While one exists, this thread's calls are made on behalf of the driver API. They then hand their
/// exceptions over, in place of logging them and setting the last error.
class Relay {
 public:
  Relay();
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;
  ~Relay();

  /// The innermost, or null.
  static Relay* current();

  std::exception_ptr exception;

 private:
  Relay* outer_;
};

/// The code of the last call on this thread that was refused, until the application takes it.
cudaError_t& last_error();

/// Throws the same as a weft::Error.
[[noreturn]] void fail_with(const Refusal& refusal);

/// The boundary of a call from another of Weft's libraries, which know no codes.
template <class Body>
decltype(auto) for_other_libraries(Body body) {
  try {
    return body();
  } catch (const Refusal& refusal) {
    fail_with(refusal);
  }
}

/// For an answer that the caller need not ask for.
template <class T>
void write_if_asked(T* place, std::type_identity_t<T> value) {
  if (place != nullptr) {
    *place = value;
  }
}

/// A body may return a code that is an answer and not an error, such as cudaErrorNotReady.
template <class Body>
cudaError_t boundary(const char* entry, Body body) noexcept {
  const trace::CallScope traced(entry);
  try {
    if constexpr (std::is_same_v<std::invoke_result_t<Body>, cudaError_t>) {
      return body();
    } else {
      body();
      return cudaSuccess;
    }
  } catch (...) {
    return report_exception(entry);
  }
}

}  // namespace weft::cuda
