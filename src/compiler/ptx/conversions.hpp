#pragma once

#include <llvm/IR/Module.h>

namespace weft::ptx {

/// Gives CUDA's casts from floating point to integers the GPU's own instruction.
///
/// In:  the saturating steps that frontend/gpu_arithmetic.hpp has made of them, not optimised.
/// Out: one conversion, and a test for NaN where the instruction does not make that 0. The
///      intrinsic that `std::modf` becomes, which the back end lacks, is written out too.
void restore_conversions(llvm::Module& module);

}  // namespace weft::ptx
