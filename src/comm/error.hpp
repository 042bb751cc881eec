#pragma once

#include <fmt/core.h>

#include <exception>
#include <utility>
#include <weft/comm/types.hpp>

namespace weft::comm {

template <class... Args>
[[noreturn, gnu::cold, gnu::noinline]] void refuse(Fault fault, fmt::format_string<Args...> format,
                                                   Args&&... args) {
  throw Error(fault, fmt::format(format, std::forward<Args>(args)...));
}

/// For an operation that fails later, because of `rank`.
template <class... Args>
[[gnu::cold]] std::exception_ptr failure(Fault fault, int rank, fmt::format_string<Args...> format,
                                         Args&&... args) {
  return std::make_exception_ptr(
      Error(fault, fmt::format(format, std::forward<Args>(args)...), rank));
}

/// As `refuse`, for a fault that is about `rank`.
template <class... Args>
[[noreturn, gnu::cold, gnu::noinline]] void blame(Fault fault, int rank,
                                                  fmt::format_string<Args...> format,
                                                  Args&&... args) {
  throw Error(fault, fmt::format(format, std::forward<Args>(args)...), rank);
}

/// For an operation that needs a peer which has closed its communicator.
std::exception_ptr farewell_of(int peer);

/// Any exception, in the terms that users get.
Error as_error(const std::exception_ptr& exception);

}  // namespace weft::comm
