#include "compiler/spmd/implicit_waits.hpp"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/spmd/callees.hpp"
#include "compiler/spmd/waits.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

/// All who go round a loop with a barrier in it let the rest of their group run anyway.
bool has_barrier_in_each_trip(const Loop& loop, const DominatorTree& dominators) {
  return any_of(loop.blocks(), [&](const BasicBlock* block) {
    return dominators.dominates(block, loop.getLoopLatch()) && any_of(*block, ir::is_barrier);
  });
}

void yield_in_polling_loops(Function& function) {
  const Schedule schedule(function);
  SmallVector<std::tuple<BasicBlock*, BasicBlock*, DebugLoc>> back_edges;
  for (const Loop* loop : schedule.loops().getLoopsInPreorder()) {
    const Instruction* poll = find_wait(*loop, schedule.dominators());
    if (!poll) continue;
    if (is_volatile_local_access(*poll) && has_barrier_in_each_trip(*loop, schedule.dominators())) {
      continue;
    }
    back_edges.emplace_back(loop->getLoopLatch(), loop->getHeader(), poll->getDebugLoc());
  }
  for (const auto& [latch, header, place] : back_edges) {
    IRBuilder<> builder(SplitEdge(latch, header)->getTerminator());
    builder.SetCurrentDebugLocation(place);
    ir::call_intrinsic(builder, ir::Intrinsic::yield);
  }
}

void keep_volatile_accesses_in_step(BasicBlock& block) {
  const auto gather_at = [](Instruction& access, BasicBlock::iterator point) {
    IRBuilder<> builder(access.getParent(), point);
    builder.SetCurrentDebugLocation(access.getDebugLoc());
    ir::call_intrinsic(builder, ir::Intrinsic::warp_active);
  };
  // Lanes that have come by another way may have read or written anything.
  bool may_have_read = true;
  bool may_have_written = true;
  Instruction* store = nullptr;  // The last one, if the lanes have not come together since.
  for (Instruction& instruction : block) {
    const bool is_store = isa<StoreInst>(instruction);
    const bool is_access = is_volatile_local_access(instruction);
    const bool must_gather = is_access && (is_store ? may_have_read : may_have_written);
    if (must_gather) gather_at(instruction, instruction.getIterator());
    if (must_gather || ir::suspends(instruction)) {
      may_have_read = may_have_written = false;
      store = nullptr;
    }
    if (is_access) (is_store ? may_have_written : may_have_read) = true;
    if (is_access && is_store) store = &instruction;
  }
  // What follows may read the same memory through a pointer that is not volatile.
  if (store) gather_at(*store, block.getTerminator()->getIterator());
}

}  // namespace

void mark_implicit_waits(Module& module, bool are_warps_in_step, Optimiser& optimiser) {
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    optimiser.run(function, "sroa,early-cse");
    expose_local_variables(function);
    normalise_loops(function, optimiser);
    yield_in_polling_loops(function);
    if (are_warps_in_step) for_each(function, keep_volatile_accesses_in_step);
    drop_volatile_on_local_memory(function);
  }
}

}  // namespace weft::spmd
