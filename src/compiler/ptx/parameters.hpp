#pragma once

#include <llvm/IR/Module.h>

#include "compiler/spmd/optimiser.hpp"

namespace weft::ptx {

/// Tells LLVM what it may assume of each entry's parameters and group.
///
/// In:  inlined entries.
/// Out: a `restrict` buffer that is only read can use the read-only cache, and one that is written
///      is ordinary memory if other work-items may write it too. A structure that is only read
///      stays where the launch put it. A required shape has become constants. Other functions
///      take structures by address, and copy them.
void qualify_parameters(llvm::Module& module, spmd::Optimiser& optimiser);

}  // namespace weft::ptx
