#pragma once

#include <cstdint>
#include <type_traits>

#include "api/cuda/boundary.hpp"
#include "api/cuda/signature.hpp"

/// The driver API is written on the runtime API, whose codes it uses until its boundary.
namespace weft::cuda::driver {

/// What must be there before a call is made.
enum class Needs : std::uint8_t { nothing, init, context };

void check(Needs needs);
/// A default stream is that of the current context. Any other knows its own.
void check_stream(CUstream stream);

/// Throws what the runtime's call refused, and returns any code that is only an answer.
cudaError_t pass(cudaError_t code);

/// Logs the exception being handled.
CUresult report_as_result(const char* entry) noexcept;

/// The boundary. The body may end by returning the code of a call of the runtime.
template <class Body>
CUresult enter(const char* entry, Needs needs, Body body) noexcept {
  const trace::CallScope traced(entry);
  const Relay relay;
  try {
    check(needs);
    if constexpr (std::is_same_v<std::invoke_result_t<Body>, cudaError_t>) {
      return static_cast<CUresult>(pass(body()));
    } else {
      body();
      return CUDA_SUCCESS;
    }
  } catch (...) {
    return report_as_result(entry);
  }
}

inline void* pointer_of(CUdeviceptr address) { return as<void*>(address); }
inline CUdeviceptr address_of(const void* pointer) { return as<CUdeviceptr>(pointer); }

template <class... Parameters, class... Arguments>
CUresult forward(const char* entry, Needs needs, cudaError_t (*function)(Parameters...),
                 Arguments... arguments) {
  return enter(entry, needs, [&] {
    [[maybe_unused]] const auto check_argument = []<class T>([[maybe_unused]] T argument) {
      if constexpr (std::is_same_v<T, CUstream>) {
        check_stream(argument);
      }
    };
    (check_argument(arguments), ...);
    return function(as<Parameters>(arguments)...);
  });
}

}  // namespace weft::cuda::driver

/// Defines `name`, which has `count` parameters, as a function that takes their twins.
#define WEFT_FORWARD(name, count, needs, function)                                        \
  CUresult name(WEFT_PARAMETERS(name, count)) {                                           \
    return weft::cuda::driver::forward(#name, weft::cuda::driver::Needs::needs, function, \
                                       WEFT_ARGUMENTS(count));                            \
  }
