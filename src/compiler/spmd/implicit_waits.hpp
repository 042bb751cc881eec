#pragma once

#include <llvm/IR/Module.h>

#include "compiler/spmd/optimiser.hpp"

namespace weft::spmd {

/// Spells out where work-items count on each other without saying so.
///
/// In:  inlined functions of a program with warps.
/// Out: a yield in each loop that polls memory. With `are_warps_in_step`, also a point where the
///      warp's lanes come together between volatile reads and writes of local memory.
/// Why: on a GPU a thread may spin on a lock that its neighbour holds, and a great deal of code
///      exchanges values through volatile memory because a warp happens to run in step.
void mark_implicit_waits(llvm::Module& module, bool are_warps_in_step, Optimiser& optimiser);

}  // namespace weft::spmd
