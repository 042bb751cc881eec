#include "compiler/spmd/waits.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/spmd/shapes.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

/// What tells a loop that another work-item has got somewhere.
bool may_poll(const Instruction& instruction) {
  if (const auto* update = dyn_cast<AtomicRMWInst>(&instruction)) {
    const bool counts =
        is_contained({AtomicRMWInst::Add, AtomicRMWInst::Sub}, update->getOperation());
    return !counts || PatternMatch::match(update->getValOperand(), PatternMatch::m_Zero());
  }
  return isa<LoadInst, AtomicCmpXchgInst>(instruction) &&
         (instruction.isAtomic() || instruction.isVolatile());
}

const Instruction* find_wait_in(const Loop& loop) {
  SmallVector<BasicBlock*> exiting;
  loop.getExitingBlocks(exiting);
  SetVector<const Value*> causes;
  for (const BasicBlock* block : exiting) causes.insert(condition_of(*block));

  const Instruction* poll = nullptr;
  for (std::size_t i = 0; i < causes.size(); ++i) {
    const auto* cause = dyn_cast_or_null<Instruction>(causes[i]);
    if (!cause || !loop.contains(cause)) continue;
    // A swap that retries with a fresh value waits for nobody.
    const auto* swap = dyn_cast<AtomicCmpXchgInst>(cause);
    if (swap && !loop.isLoopInvariant(swap->getCompareOperand())) return nullptr;
    if (may_poll(*cause)) poll = cause;
    causes.insert_range(cause->operand_values());
    if (const auto* phi = dyn_cast<PHINode>(cause)) {
      for (const BasicBlock* from : phi->blocks()) causes.insert(condition_of(*from));
    }
  }
  return poll;
}

}  // namespace

const Instruction* find_wait(const Schedule& schedule) {
  for (const Loop* loop : schedule.loops().getLoopsInPreorder()) {
    if (const Instruction* wait = find_wait_in(*loop)) return wait;
  }
  return nullptr;
}

}  // namespace weft::spmd
