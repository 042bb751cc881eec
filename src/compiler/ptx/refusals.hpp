#pragma once

#include <llvm/IR/Module.h>

namespace weft::ptx {

/// Fails, with their source lines, for the constructs that a CPU runs and PTX cannot express.
///
/// Why: the back end would crash on them, or name no place.
void refuse_what_ptx_lacks(llvm::Module& module);

}  // namespace weft::ptx
