#pragma once

#include <llvm/IR/Function.h>

#include "compiler/spmd/optimiser.hpp"

namespace weft::spmd {

/// Ends a loop at the first trip after which it would do nothing.
///
/// In:  a function with normalised loops.
/// Out: where `if (i < n)` or `if (i == first)` is around all that a loop does, failing it leaves.
/// Why: the work-items of a hierarchical kernel are the trips of loops. This does for them what
///      BusyItems does for real ones.
void skip_idle_trips(llvm::Function& function, Optimiser& optimiser);

}  // namespace weft::spmd
