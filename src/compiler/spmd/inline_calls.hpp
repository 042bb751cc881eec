#pragma once

#include <llvm/IR/Module.h>

#include "compiler/spmd/optimiser.hpp"

namespace weft::spmd {

/// Makes each kernel one function.
///
/// In:  kernel IR.
/// Out: kernels with all inlined that uses ids, barriers or local variables, unless it is recursive
///      or called through a pointer. Other functions are inlined unless they would bloat the code.
/// Why: only what is in the kernel's own body can be cut and widened. A call runs lane by lane.
void inline_calls(llvm::Module& module, Optimiser& optimiser);

}  // namespace weft::spmd
