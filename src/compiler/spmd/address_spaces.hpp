#pragma once

#include <llvm/IR/Module.h>

#include "compiler/spmd/optimiser.hpp"

namespace weft::spmd {

/// Finds which memory generic pointers lead to.
///
/// In:  inlined functions that cast their variables to the generic address space.
/// Out: accesses in the variable's own space wherever that is provable, and at most one local
///      variable without a size.
/// Why: local memory needs no atomics and aliases nothing else, and constant memory never changes.
void find_address_spaces(llvm::Module& module, Optimiser& optimiser);

}  // namespace weft::spmd
