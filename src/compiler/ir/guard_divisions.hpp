#pragma once

#include <llvm/IR/Module.h>

namespace weft::ir {

/// Keeps integer division from trapping.
///
/// In:  unoptimised kernel IR.
/// Out: the same, dividing by 1 in place of 0, and negating in place of dividing by -1.
/// Why: a GPU gives some value and goes on. LLVM takes both cases never to happen, so this has to
///      come before any optimisation.
void guard_divisions(llvm::Module& module);

}  // namespace weft::ir
