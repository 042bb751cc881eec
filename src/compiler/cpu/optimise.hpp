#pragma once

#include <llvm/IR/Module.h>

#include "compiler/spmd/kernel.hpp"
#include "compiler/spmd/optimiser.hpp"

namespace weft::cpu {

/// Puts each body of a region into the one loop that calls it.
void inline_bodies(spmd::Kernel& kernel, spmd::Optimiser& optimiser);

/// The last optimisations, once all entry points are built. They are a short choice from LLVM's
/// -O2, most of which would find nothing left to do.
void optimise(llvm::Module& module, spmd::Optimiser& optimiser);

/// A buffer may be the application's own memory, which is seldom aligned for a float8, and a vector
/// access that tolerates that is no slower.
void distrust_alignment(llvm::Function& function);

}  // namespace weft::cpu
