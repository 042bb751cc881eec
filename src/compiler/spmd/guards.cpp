#include "compiler/spmd/guards.hpp"

#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::spmd {

using namespace llvm;

BlockSet find_guards(const Shapes& shapes) {
  const auto changes_something = [](const Instruction& instruction) {
    return instruction.mayHaveSideEffects() && !isa<AssumeInst, NoAliasScopeDeclInst>(instruction);
  };

  BlockSet guards;
  BlockSet repeatable;  // All lanes get to the end of these together, without a trace.
  for (const BasicBlock* block : shapes.schedule().blocks()) {
    const auto is_repeatable = [&](const BasicBlock* from) { return repeatable.contains(from); };
    if (!all_of(predecessors(block), is_repeatable) || any_of(*block, changes_something)) continue;
    if (shapes.divergence().diverges(*block)) {
      const bool is_guard = isa<BranchInst>(block->getTerminator()) &&
                            shapes.of(condition_of(*block)).is_mostly_uniform();
      if (!is_guard) continue;
      guards.insert(block);
    }
    repeatable.insert(block);
  }
  return guards;
}

}  // namespace weft::spmd
