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

/// Takes callees before their callers. `settle` tidies a function whose own calls are inlined, and
/// says whether to inline it in turn. A recursive one never is.
void inline_bottom_up(llvm::Module& module, llvm::function_ref<bool(llvm::Function&)> settle);

/// Whether `function` is small, or its copies would add little.
bool inlining_pays(const llvm::Function& function);

/// LLVM takes `restrict` to mean that a barrier cannot change the memory, but other work-items do.
void drop_restrict(llvm::Function& function);

}  // namespace weft::spmd
