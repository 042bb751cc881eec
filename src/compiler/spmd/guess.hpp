#pragma once

#include "compiler/spmd/widening.hpp"

namespace weft::spmd {

/// A test, at run time, of a value that is likely to be strided.
struct Guess {
  llvm::Value* holds;  ///< An i1: every live lane has the base plus its share of the stride.
  llvm::Value* base;
};

/// Tests only the values that the doubt comes from, such as a clamped index. They are narrower than
/// addresses, and several addresses often share one.
Guess test_guess(const Widening& widening, llvm::Value* likely, llvm::Value* mask);

/// For an address whose index each lane reads from a table. Such a table often counts up for long
/// runs, so this tests for a stride of one element. It gives nothing for any other address.
std::optional<Guess> test_table(const Widening& widening, llvm::Value* address,
                                std::uint64_t element_bytes, llvm::Value* mask);

}  // namespace weft::spmd
