#include "compiler/spmd/schedule.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>

namespace weft::spmd {

using namespace llvm;

namespace {

/// The outermost loop that holds `from` but not `to`.
Loop* loop_left(const LoopInfo& loops, const BasicBlock* from, const BasicBlock* to) {
  Loop* left = nullptr;
  for (Loop* loop = loops.getLoopFor(from); loop && !loop->contains(to);
       loop = loop->getParentLoop()) {
    left = loop;
  }
  return left;
}

}  // namespace

// A pre-order walk of the dominator tree, in which blocks that follow a loop hang from the step
// that closes it. Siblings come in reverse post-order, which makes the walk topological.
Schedule::Schedule(Function& function)
    : function_(function), dominators_(function), loops_(dominators_) {
  DenseMap<const BasicBlock*, SmallVector<BasicBlock*, 2>> dominated;
  DenseMap<const Loop*, SmallVector<BasicBlock*, 2>> following;
  const ReversePostOrderTraversal<Function*> order(&function);
  for (BasicBlock* block : drop_begin(order)) {
    const BasicBlock* dominator = dominators_.getNode(block)->getIDom()->getBlock();
    const Loop* left = loop_left(loops_, dominator, block);
    (left ? following[left] : dominated[dominator]).push_back(block);
  }

  SmallVector<Step> stack{{.block = &function.getEntryBlock()}};
  const auto push = [&](ArrayRef<BasicBlock*> blocks, unsigned parent) {
    for (BasicBlock* block : reverse(blocks)) stack.push_back({.block = block, .parent = parent});
  };
  while (!stack.empty()) {
    const Step step = stack.pop_back_val();
    const unsigned index = steps_.size();
    steps_.push_back(step);
    if (step.loop) {
      close_[step.loop] = index;
      push(following[step.loop], step.parent);
      continue;
    }
    step_[step.block] = index;
    blocks_.push_back(step.block);
    if (loops_.isLoopHeader(step.block)) {
      stack.push_back({.loop = loops_.getLoopFor(step.block), .parent = step.parent});
    }
    push(dominated[step.block], index);
  }
  steps_.emplace_back();
}

Loop* Schedule::repeated_by(const BasicBlock& from, const BasicBlock& to) const {
  Loop* loop = loops_.getLoopFor(&to);
  return loop && loop->getHeader() == &to && loop->contains(&from) ? loop : nullptr;
}

}  // namespace weft::spmd
