#pragma once

#include <fmt/core.h>

#include <exception>
#include <stdexcept>
#include <string>

#include "api/cuda/cuda.hpp"
#include "base/config.hpp"

/// Inside an entry point, errors are exceptions. They carry a code of the runtime's or a library's.
namespace weft::cuda {

template <class Code>
class RefusalWith : public std::runtime_error {
 public:
  RefusalWith(Code code, const std::string& reason) : std::runtime_error(reason), code_(code) {}

  [[nodiscard]] Code code() const { return code_; }

 private:
  Code code_;
};

using Refusal = RefusalWith<cudaError_t>;

template <class Code>
[[noreturn, gnu::noinline]] void throw_refusal(Code code, fmt::string_view format,
                                               fmt::format_args arguments) {
  throw RefusalWith<Code>(code, fmt::vformat(format, arguments));
}

template <class Code, class... Args>
[[noreturn, gnu::cold, gnu::noinline]] void refuse(Code code, fmt::format_string<Args...> format,
                                                   Args&&... args) {
  throw_refusal(code, format, fmt::make_format_args(args...));
}

template <class Code, class... Args>
void require(bool condition, Code code, fmt::format_string<Args...> format, Args&&... args) {
  if (!condition) [[unlikely]] {
    refuse(code, format, std::forward<Args>(args)...);
  }
}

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
