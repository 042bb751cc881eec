#pragma once

#include <llvm/IR/Function.h>

#include "compiler/spmd/optimiser.hpp"

namespace weft::debug {

/// Whether work-items may use it to tell each other something, with no barrier.
bool may_signal(const llvm::Instruction& instruction);

/// Does the work of spmd::mark_implicit_waits on a function that must stay unoptimised.
///
/// Values cannot be followed through variables in memory, so this studies an optimised twin.
void mark_implicit_waits(llvm::Function& function, bool are_warps_in_step,
                         spmd::Optimiser& optimiser);

}  // namespace weft::debug
