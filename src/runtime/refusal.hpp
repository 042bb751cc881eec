#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>

/// Inside an API's entry point, errors are exceptions that carry one of that API's own codes. Its
/// boundary catches them by the type of the code.
namespace weft::runtime {

template <class Code>
class RefusalWith : public std::runtime_error {
 public:
  RefusalWith(Code code, const std::string& reason) : std::runtime_error(reason), code_(code) {}

  [[nodiscard]] Code code() const { return code_; }

 private:
  Code code_;
};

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

}  // namespace weft::runtime
