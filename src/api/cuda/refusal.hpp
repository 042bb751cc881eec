#pragma once

#include <exception>

#include "api/cuda/cuda.hpp"
#include "base/config.hpp"
#include "runtime/refusal.hpp"

/// The checks that CUDA's runtime and its libraries share. Each refuses with its own kind of code.
namespace weft::cuda {

using runtime::RefusalWith;
using Refusal = RefusalWith<cudaError_t>;
using runtime::refuse;
using runtime::require;

/// What an argument points to, which the caller must provide.
template <class T>
T& out(T* pointer, const char* name) {
  require(pointer != nullptr, cudaErrorInvalidValue, "{} is null", name);
  return *pointer;
}

inline void require_flags(unsigned flags, unsigned known) {
  require((flags & ~known) == 0, cudaErrorInvalidValue, "the flags {:#x} are not valid here",
          flags & ~known);
}

/// For an enumeration whose values run from 0 to `last`.
template <class Enum>
void require_enumerator(Enum value, Enum last, const char* noun,
                        cudaError_t code = cudaErrorInvalidValue) {
  require(static_cast<unsigned>(value) <= static_cast<unsigned>(last), code, "{} is not a {}",
          static_cast<int>(value), noun);
}

/// The code and the explanation for any exception.
Refusal as_refusal(const std::exception_ptr& exception);

/// How loudly a refusal with that code is logged.
LogLevel level_of(cudaError_t code);

}  // namespace weft::cuda
