#pragma once

#include <llvm/IR/Module.h>

namespace weft::frontend {

/// Turns what Clang wrote into kernel IR.
///
/// In:  one translation unit, compiled for NVPTX.
/// Out: kernels that carry ir::kernel_attribute, no printf, and nothing that forbids inlining.
/// Why: the target only lends its calling convention, and nothing later should know of it.
void make_kernel_ir(llvm::Module& module);

}  // namespace weft::frontend
