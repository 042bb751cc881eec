#pragma once

#include <vector>

#include "compiler/spmd/machine.hpp"
#include "compiler/spmd/optimiser.hpp"
#include "compiler/spmd/tracks.hpp"

namespace weft::spmd {

/// What is computed ahead of a loop, for its copy.
struct Batching {
  llvm::SmallVector<llvm::BasicBlock*> blocks;  ///< The header comes first.
  llvm::BasicBlock* preheader;
  llvm::BasicBlock* latch;
  llvm::BasicBlock* exit;
  Tracks tracks;
  llvm::SmallVector<llvm::Value*> starts;  ///< Of the tracks that are not plain.
  unsigned length;                         ///< Trips in a batch.
  llvm::Value* trips;
  llvm::Value* may_batch;
};

/// Chooses the loops for batch_trips, and emits what each needs in its preheader.
std::vector<Batching> prepare_batches(llvm::Function& function, const Machine& machine,
                                      Optimiser& optimiser);

}  // namespace weft::spmd
