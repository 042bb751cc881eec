#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

namespace weft {

/// Why an operation was refused, in terms that each API maps to its own codes.
enum class Cause : std::uint8_t {
  invalid_value,
  invalid_state,
  invalid_image,
  unsupported,
  out_of_memory,
  out_of_resources,
  system,
  internal,
  illegal_address,   ///< A kernel touched memory that is not there, or ran out of stack.
  failed_assertion,  ///< In a kernel.
  trapped,           ///< A kernel gave up, or did what its launch does not allow.
  external,          ///< A command that relies on the outside, as a message does, has failed.
};

/// The one exception that Weft throws. Its message is for users: the cause, then the remedy.
class Error : public std::runtime_error {
 public:
  Error(Cause cause, const std::string& message) : std::runtime_error(message), cause_(cause) {}

  [[nodiscard]] Cause cause() const { return cause_; }

 private:
  Cause cause_;
};

template <class... Args>
[[noreturn]] void fail(Cause cause, fmt::format_string<Args...> format, Args&&... args) {
  throw Error(cause, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace weft
