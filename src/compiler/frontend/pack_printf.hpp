#pragma once

#include <llvm/IR/Module.h>

namespace weft::frontend {

/// Replaces printf with the `print` intrinsic.
///
/// In:  variadic calls of printf, or the calls of vprintf that Clang makes of CUDA's.
/// Out: stores of the arguments to private memory, laid out as image::PrintArgument says.
/// Why: variadic calls differ between targets, and cannot be checked against their format.
void pack_printf(llvm::Module& module);

}  // namespace weft::frontend
