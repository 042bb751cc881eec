#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/spmd/kernel.hpp"

namespace weft::cpu {

/// One group, or a run of fused ones.
struct Group {
  /// What a region is passed for the first work-item, without the region's own inputs.
  llvm::SmallVector<llvm::Value*, 48> arguments;
  llvm::Value* row_length = nullptr;
  /// The kernel's assumptions hold, so its vector bodies may run.
  llvm::Value* may_vectorise = nullptr;
};

/// Emits the loops that take all work-items of a group through one region.
///
/// The loop over a row calls the region's best body, which is to be inlined. What that cannot take,
/// the end of a row or a vector that fails a guard, goes to a function of its own, so that it takes
/// no registers from the loop.
void emit_sweep(llvm::IRBuilderBase& builder, const spmd::Kernel& kernel,
                const spmd::Region& region, const Group& group);

}  // namespace weft::cpu
