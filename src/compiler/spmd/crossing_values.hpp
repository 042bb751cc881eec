#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <vector>

#include "compiler/spmd/kernel.hpp"

namespace weft::spmd {

/// A value that is the same in the whole group, and the variable that holds its latest result.
struct CarriedValue {
  llvm::Instruction* definition;
  llvm::AllocaInst* variable;
};

/// Rewrites each use that can be reached across a cut, so that no SSA value is live at one.
///
/// The value is recomputed where that is cheap. Otherwise it goes through the frame or, if it is
/// uniform in the group, through a variable in the entry block. A load is never repeated.
std::vector<CarriedValue> save_crossing_values(Kernel& kernel, const Shapes& in_group,
                                               llvm::ArrayRef<llvm::BasicBlock*> resume_points);

}  // namespace weft::spmd
