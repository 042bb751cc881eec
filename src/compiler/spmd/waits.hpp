#pragma once

#include "compiler/spmd/schedule.hpp"

namespace weft::spmd {

/// The atomic or volatile access that some loop may poll until another work-item acts, or null.
/// In a vector, a lane that spins on a lock would keep the lane that holds it from ever leaving.
const llvm::Instruction* find_wait(const Schedule& schedule);
const llvm::Instruction* find_wait(const llvm::Loop& loop, const llvm::DominatorTree& dominators);

}  // namespace weft::spmd
