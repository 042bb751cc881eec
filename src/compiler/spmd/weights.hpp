#pragma once

#include "compiler/spmd/optimiser.hpp"
#include "compiler/spmd/schedule.hpp"

/// How often the parts of a region are taken to run.
namespace weft::spmd {

/// For each block, in runs of its function. It counts loops, and branches that are known to be
/// rare.
llvm::DenseMap<const llvm::BasicBlock*, double> weigh_blocks(const Schedule& schedule);

/// A loop with a barrier is no loop in a region, so this notes how seldom it is left.
void mark_rare_exits(llvm::Function& function, Optimiser& optimiser);

/// Notes that one loop takes nearly all trips of another, in batches. Each is known by the branch
/// at its latch.
void share_trips(llvm::Instruction& batch_end, llvm::Instruction& original_end,
                 unsigned batch_length);
/// Whether there is a loop, and it is the original of such a pair.
bool takes_what_is_left(const llvm::Loop* loop);

}  // namespace weft::spmd
