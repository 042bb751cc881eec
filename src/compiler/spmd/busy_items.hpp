#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/spmd/kernel.hpp"

namespace weft::spmd {

/// Turns guards such as `if (local_id < n)` into the end of the loop over a row.
///
/// Emits the number of work-items at the start of the row beyond which `region` only hands on
/// uniform values. `arguments` are the region's. Returns null if no such bound is found.
llvm::Value* count_busy_items(llvm::IRBuilderBase& builder, const Region& region,
                              llvm::ArrayRef<llvm::Value*> arguments);

}  // namespace weft::spmd
