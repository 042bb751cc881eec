#pragma once

#include "compiler/spmd/kernel.hpp"
#include "compiler/spmd/optimiser.hpp"

namespace weft::spmd {

/// Optimises the function of one work-item, as far as that helps to vectorise it.
///
/// In:  a bound kernel.
/// Out: the same in SSA form, with the loops unrolled that keep a small private array in memory.
/// Why: what is folded here is not compiled again for each width. InstCombine is left out, because
///      it rewrites index arithmetic into masks and shifts that hide strides, and so are the passes
///      that copy or thread control flow, which masks then have to follow.
void simplify(Kernel& kernel, Optimiser& optimiser);

/// Asks for the full unrolling of the loops that keep a small private array out of registers.
void mark_array_loops(llvm::Function& function, Optimiser& optimiser);

}  // namespace weft::spmd
