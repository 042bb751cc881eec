#pragma once

#include <llvm/IR/Module.h>

namespace weft::builtins {

/// Defines every OpenCL C or CUDA built-in that `module` declares, in terms of Weft's intrinsics.
void link_builtins(llvm::Module& module);

}  // namespace weft::builtins
