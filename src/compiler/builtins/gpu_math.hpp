#pragma once

#include <llvm/IR/Module.h>

namespace weft::builtins {

/// Turns `frem`, and LLVM's intrinsics such as `llvm.sin`, into calls of Weft's math functions.
///
/// Why: a program gets them from Clang's `__builtin_` functions. On a CPU they become calls of the
///      C library. A GPU has none, and NVPTX either rejects them or gives rough results.
void call_math_for_intrinsics(llvm::Module& module);

/// If the program may flush denormals, gives each NVVM instruction on floats its flushing form,
/// which for an approximate one is a quarter as long. LLVM does this only for its own operations.
void choose_flushing_instructions(llvm::Module& module);

}  // namespace weft::builtins
