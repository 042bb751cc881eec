#pragma once

#include <llvm/IR/Module.h>

namespace weft::ir {

/// Removes what nothing outside the module can reach.
void remove_unused(llvm::Module& module);

/// Leaves the kernels that `is_wanted` accepts by name, and what they use.
void keep_kernels(llvm::Module& module, llvm::function_ref<bool(llvm::StringRef)> is_wanted);

}  // namespace weft::ir
