#pragma once

#include <llvm/IR/Module.h>

#include "compiler/spmd/optimiser.hpp"

namespace weft::ptx {

/// Runs LLVM's optimiser.
///
/// In:  inlined entries, with generic pointers.
/// Out: optimised code, in which each access has its address space if that can be known.
void optimise(llvm::Module& module, spmd::Optimiser& optimiser);

}  // namespace weft::ptx
