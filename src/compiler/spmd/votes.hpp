#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft::spmd {

/// Asks whether `condition` holds in every live lane. The answer is uniform, so a branch on it
/// needs no masks. Only a widenable function may vote.
llvm::Value* emit_vote(llvm::IRBuilderBase& builder, llvm::Value* condition);

bool is_vote(const llvm::Instruction& instruction);

}  // namespace weft::spmd
