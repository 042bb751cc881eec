#include "compiler/spmd/execution.hpp"

#include <llvm/IR/InstIterator.h>

#include "compiler/ir/intrinsics.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

std::optional<Reason> find_uncuttable(const Kernel& kernel) {
  for (const Instruction& instruction : instructions(*kernel.function)) {
    if (ir::intrinsic_called(instruction) == ir::Intrinsic::yield) {
      return Reason{&instruction, "this loop may wait for another work-item"};
    }
    if (kernel.callees.may_suspend && kernel.callees.needs_work_item(instruction)) {
      return Reason{&instruction, "this call may wait for other work-items, and cannot be inlined"};
    }
    if (const auto* variable = dyn_cast<AllocaInst>(&instruction);
        variable && !variable->isStaticAlloca()) {
      return Reason{&instruction, "this memory is allocated on the stack as the kernel runs"};
    }
  }
  return std::nullopt;
}

/// A collective that only some lanes reach.
struct Site {
  const CallInst* call;
  const BasicBlock* branch;  ///< Where the lanes that come here last became fewer.
  const CallInst* barrier;   ///< The last one that all of them have passed.
};

std::vector<Site> partial_sites(const Shapes& shapes, bool (*is_wanted)(ir::Intrinsic)) {
  const Schedule& schedule = shapes.schedule();
  std::vector<Site> sites;
  DenseMap<const BasicBlock*, Site> at_end;
  for (const BasicBlock* block : schedule.blocks()) {
    Site site = at_end.lookup(&schedule.parent_of(*block));
    if (shapes.divergence().narrows(*block)) site.branch = block;
    for (const Instruction& instruction : *block) {
      const std::optional<ir::Intrinsic> intrinsic = ir::intrinsic_called(instruction);
      if (!intrinsic || intrinsic == ir::Intrinsic::warp_active) continue;
      site.call = cast<CallInst>(&instruction);
      if (is_group_collective(*intrinsic)) site.barrier = site.call;
      if (is_wanted(*intrinsic) && site.branch) sites.push_back(site);
    }
    at_end[block] = site;
  }
  return sites;
}

/// In `if (lane < 16) shuffle(all, a); else shuffle(all, b);` the two calls are one meeting.
std::optional<Reason> find_split_meeting(const Shapes& shapes) {
  const DominatorTree& dominators = shapes.schedule().dominators();
  const std::vector<Site> sites = partial_sites(shapes, ir::is_warp_collective);
  for (const auto [index, one] : enumerate(sites)) {
    for (const Site& other : drop_begin(sites, index + 1)) {
      if (one.call->getCalledFunction() == other.call->getCalledFunction() &&
          one.call->getArgOperand(0) == other.call->getArgOperand(0) &&
          one.barrier == other.barrier && !dominators.dominates(one.branch, other.branch) &&
          !dominators.dominates(other.branch, one.branch)) {
        return Reason{other.call, "lanes here may meet those in another branch"};
      }
    }
  }
  return std::nullopt;
}

/// Warps that produce and warps that consume each have barriers of their own, which GPUs pair up.
std::optional<Reason> find_split_barrier(const Shapes& shapes) {
  DenseMap<const BasicBlock*, const BasicBlock*> arm_of;
  for (const Site& site : partial_sites(shapes, ir::is_group_collective)) {
    const BasicBlock* fork = site.branch->getSinglePredecessor();
    if (fork && arm_of.try_emplace(fork, site.branch).first->second != site.branch) {
      return Reason{site.call, "work-items here may meet those at a barrier in another branch"};
    }
  }
  return std::nullopt;
}

}  // namespace

void choose_execution(Kernel& kernel, Optimiser& optimiser) {
  normalise_loops(*kernel.function, optimiser);
  kernel.needs_fibres = find_uncuttable(kernel);
  if (kernel.needs_fibres || !kernel.has_warps || !ir::may_suspend(*kernel.function)) return;
  const Schedule schedule(*kernel.function);
  kernel.needs_fibres = find_split_meeting(Shapes(schedule, Scope::warp));
  if (!kernel.needs_fibres)
    kernel.needs_fibres = find_split_barrier(Shapes(schedule, Scope::group));
}

}  // namespace weft::spmd
