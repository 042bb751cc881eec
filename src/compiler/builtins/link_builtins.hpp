#pragma once

#include <llvm/IR/Module.h>

namespace weft::builtins {

/// Defines every OpenCL C or CUDA built-in that `module` declares, in terms of Weft's intrinsics.
void link_builtins(llvm::Module& module);

/// The name and the parameters of a built-in, as its source has them.
std::string signature_of(llvm::StringRef symbol);

/// The symbol of the built-in in the family of `relative` that demangles to `signature`, or
/// nothing.
std::string find_builtin(llvm::StringRef relative, std::string_view signature,
                         llvm::LLVMContext& context);

/// Fits the built-ins of `module`, which `link_builtins` has completed, to an NVIDIA GPU: defines
/// every `__weft_math_` function, and replaces each built-in of which the GPU has its own form.
/// What it brings in is private. Call it before anything is inlined.
void link_gpu_builtins(llvm::Module& module);

}  // namespace weft::builtins
