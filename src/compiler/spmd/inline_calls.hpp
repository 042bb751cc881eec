#pragma once

#include <llvm/IR/Module.h>

#include "compiler/spmd/optimiser.hpp"

namespace weft::spmd {

/// Makes each kernel one function.
///
/// In:  kernel IR.
/// Out: kernels that hold every use of ids, barriers and local variables. Other functions are
///      inlined too, unless they are recursive or would bloat the code.
/// Why: only what is in the kernel's own body can be cut and widened. A call runs lane by lane.
void inline_calls(llvm::Module& module, Optimiser& optimiser);

}  // namespace weft::spmd
