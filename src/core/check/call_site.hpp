#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "core/check/finding.hpp"

namespace weft::check {

/// Where the host was in its program. Taking one down is cheap, and reading the program's symbols
/// is left until there is something to report.
class CallSite {
 public:
  /// `call` is a literal that names what the program has called, in case the stack does not show
  /// it.
  static CallSite here(const char* call);
  /// For a signal's handler: where the thread was stopped.
  static CallSite of_signal();

  /// One that has no place.
  explicit CallSite(const char* call = "") : call_(call) {}

  /// The innermost place that is in neither Weft nor the system's headers and libraries.
  [[nodiscard]] Deed resolve() const;

  /// Whether the code at the top of the stack is the program's, or the C library's on its behalf.
  /// It is not if it is Weft's, or that of a library which may be given device memory, as MPI may.
  [[nodiscard]] bool is_in_program() const;

  auto operator<=>(const CallSite&) const = default;

 private:
  const char* call_;
  std::vector<std::uintptr_t> frames_;  ///< An address inside each instruction, innermost first.
};

}  // namespace weft::check
