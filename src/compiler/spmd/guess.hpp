#pragma once

#include "compiler/spmd/widen_memory.hpp"

namespace weft::spmd {

/// A test, at run time, of a value that is likely to be strided.
struct Guess {
  llvm::Value* holds;  ///< An i1: every live lane has the base plus its share of the stride.
  llvm::Value* base;
};

/// Tests only the values that the doubt comes from, such as a clamped index. They are narrower than
/// addresses, and several addresses often share one.
Guess test_guess(const Widening& widening, llvm::Value* likely, llvm::Value* mask);

}  // namespace weft::spmd
