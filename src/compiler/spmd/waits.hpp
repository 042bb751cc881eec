#pragma once

#include "compiler/spmd/schedule.hpp"

namespace weft::spmd {

/// The atomic or volatile access that some loop may poll until another work-item acts, or null.
/// In a vector, a lane that spins on a lock would keep the lane that holds it from ever leaving.
const llvm::Instruction* find_wait(const Schedule& schedule);
const llvm::Instruction* find_wait(const llvm::Loop& loop, const llvm::DominatorTree& dominators);

bool is_volatile_local_access(const llvm::Instruction& instruction);

/// One thread runs a whole group, so local memory changes behind a work-item's back only where it
/// waits.
void drop_volatile_on_local_memory(llvm::Function& function);

}  // namespace weft::spmd
