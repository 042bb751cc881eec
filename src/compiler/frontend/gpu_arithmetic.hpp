#pragma once

#include <llvm/IR/Function.h>

namespace weft::frontend {

/// Gives a GPU's results to shifts and conversions that C++ leaves undefined.
///
/// In:  shifts by any amount, and conversions of any real to an integer.
/// Out: a shift by the whole width or more moves every bit out. A conversion saturates to 32 or
///      64 bits, and NaN becomes 0.
/// Why: CUDA programs count on both, as in `word << (32 - bit)` and `(unsigned)negative`.
void define_as_on_gpu(llvm::Function& function);

}  // namespace weft::frontend
