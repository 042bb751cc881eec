#include "compiler/debug/waits.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/spmd/waits.hpp"

namespace weft::debug {

using namespace llvm;

namespace {

void wait_before(Instruction& next, ir::Intrinsic wait, const DebugLoc& line) {
  IRBuilder<> builder(&next);
  builder.SetCurrentDebugLocation(line);
  ir::call_intrinsic(builder, wait);
}

void yield_in_polling_loops(Function& function, Function& twin, const ValueToValueMapTy& twins) {
  const DominatorTree twin_dominators(twin);
  const LoopInfo twin_loops(twin_dominators);
  const LoopInfo loops((DominatorTree(function)));
  SmallVector<std::pair<BasicBlock*, BasicBlock*>> back_edges;
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    const auto* header = cast<BasicBlock>(twins.lookup(loop->getHeader()));
    if (spmd::find_wait(*twin_loops.getLoopFor(header), twin_dominators)) {
      back_edges.emplace_back(loop->getLoopLatch(), loop->getHeader());
    }
  }
  for (const auto& [latch, header] : back_edges) {
    const DebugLoc line = latch->getTerminator()->getDebugLoc();
    wait_before(*SplitEdge(latch, header)->getTerminator(), ir::Intrinsic::yield, line);
  }
}

void keep_volatile_accesses_in_step(Function& function, const ValueToValueMapTy& twins) {
  for (Instruction& access : make_early_inc_range(instructions(function))) {
    const auto* twin = dyn_cast_or_null<Instruction>(twins.lookup(&access));
    if (!access.isVolatile() || !twin || !spmd::is_volatile_local_access(*twin)) continue;
    wait_before(access, ir::Intrinsic::warp_active, access.getDebugLoc());
    if (isa<StoreInst>(access)) {
      wait_before(*access.getNextNode(), ir::Intrinsic::warp_active, access.getDebugLoc());
    }
  }
}

}  // namespace

bool may_signal(const Instruction& instruction) {
  return instruction.isAtomic() || instruction.isVolatile();
}

void mark_implicit_waits(Function& function, bool are_warps_in_step, spmd::Optimiser& optimiser) {
  if (none_of(instructions(function), may_signal)) return;
  spmd::normalise_loops(function, optimiser);
  ValueToValueMapTy twins;
  Function& twin = *CloneFunction(&function, twins);
  optimiser.run(twin, "sroa<preserve-cfg>,instsimplify,early-cse");
  yield_in_polling_loops(function, twin, twins);
  if (are_warps_in_step) keep_volatile_accesses_in_step(function, twins);
  twin.eraseFromParent();
}

}  // namespace weft::debug
