#pragma once

#include <llvm/IR/Module.h>

#include "compiler/spmd/optimiser.hpp"

namespace weft::ptx {

/// Makes each kernel one function, as far as that pays.
///
/// In:  entries, and all that they call.
/// Out: calls only of what is recursive, taken by address, or large and called often.
/// Why: only then are the spaces of pointers known, and what becomes of a parameter.
void inline_calls(llvm::Module& module, spmd::Optimiser& optimiser);

/// Whether the function may see other work-items' writes: it has a barrier, a fence or the like.
bool synchronises(const llvm::Function& function);

}  // namespace weft::ptx
