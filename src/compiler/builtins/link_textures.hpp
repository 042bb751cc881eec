#pragma once

#include <llvm/IR/Module.h>

namespace weft::builtins {

/// Defines the intrinsics for textures, with the code of the folder `textures`.
///
/// In:  kernel IR.
/// Out: plain functions, which are inlined and vectorised like the program's own.
/// Why: stored IR holds only the calls, so the layout of a texture's record can still change.
void link_cpu_textures(llvm::Module& module);
void link_gpu_textures(llvm::Module& module);
/// For PTX whose handles are those of whichever driver loads it.
void link_driver_textures(llvm::Module& module);

}  // namespace weft::builtins
