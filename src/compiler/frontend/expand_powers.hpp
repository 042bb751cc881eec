#pragma once

#include <llvm/IR/Module.h>

namespace weft::frontend {

/// Replaces pow and pown by multiplication where the source has the exponent 2, 3 or 4.
///
/// Why: programs often write squares that way, and the product is both closer and far cheaper.
///      Doing it before any optimisation gives every width the same choice, so the same bits.
void expand_powers(llvm::Module& module);

}  // namespace weft::frontend
