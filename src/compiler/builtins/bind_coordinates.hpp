#pragma once

#include <llvm/IR/Module.h>

namespace weft::builtins {

/// Gives CUDA's threadIdx, blockIdx, blockDim and gridDim their values.
///
/// In:  uses of the four variables, which are only declared.
/// Out: a private copy in each function that uses one, filled in from the intrinsics.
/// Why: programs copy them, bind references to them and index them, so they must be objects.
void bind_coordinates(llvm::Module& module);

}  // namespace weft::builtins
