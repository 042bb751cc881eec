#include "compiler/spmd/waits.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/spmd/shapes.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

/// What tells a loop that another work-item has got somewhere.
bool may_poll(const Instruction& instruction, bool is_fenced) {
  if (const auto* update = dyn_cast<AtomicRMWInst>(&instruction)) {
    const bool counts =
        is_contained({AtomicRMWInst::Add, AtomicRMWInst::Sub}, update->getOperation());
    return !counts || PatternMatch::match(update->getValOperand(), PatternMatch::m_Zero());
  }
  return isa<LoadInst, AtomicCmpXchgInst>(instruction) &&
         (is_fenced || instruction.isAtomic() || instruction.isVolatile());
}

const Value* without_bit_casts(const Value* value) {
  while (const auto* cast = dyn_cast<BitCastInst>(value)) value = cast->getOperand(0);
  return value;
}

/// Whether `value` is what the loop last found in memory, unchanged.
bool is_last_seen(const Value* value, const Loop& loop) {
  value = without_bit_casts(value);
  if (loop.isLoopInvariant(value)) return false;
  const auto* phi = dyn_cast<PHINode>(value);
  if (phi && phi->getParent() == loop.getHeader()) {
    value = without_bit_casts(phi->getIncomingValueForBlock(loop.getLoopLatch()));
  }
  return isa<LoadInst, ExtractValueInst>(value);
}

/// A swap that each trip tries with the latest value fails only when another one has succeeded.
bool is_lock_free(const Instruction& instruction, const Loop& loop,
                  const DominatorTree& dominators) {
  const auto* swap = dyn_cast<AtomicCmpXchgInst>(&instruction);
  return swap && is_last_seen(swap->getCompareOperand(), loop) &&
         dominators.dominates(swap->getParent(), loop.getLoopLatch());
}

}  // namespace

const Instruction* find_wait(const Loop& loop, const DominatorTree& dominators) {
  SmallVector<BasicBlock*> exiting;
  loop.getExitingBlocks(exiting);
  SetVector<const Value*> causes;
  // Adds what decides whether control gets from `top` to the end of `block`, and where it goes on.
  const auto add_branches = [&](const BasicBlock* top, const BasicBlock* block) {
    for (const auto* node = dominators.getNode(block); node; node = node->getIDom()) {
      causes.insert(condition_of(*node->getBlock()));
      if (node->getBlock() == top) break;
    }
  };
  for (const BasicBlock* block : exiting) add_branches(loop.getHeader(), block);

  const bool is_fenced = any_of(
      loop.blocks(), [](const BasicBlock* block) { return any_of(*block, IsaPred<FenceInst>); });
  const Instruction* poll = nullptr;
  for (std::size_t i = 0; i < causes.size(); ++i) {
    const auto* cause = dyn_cast_or_null<Instruction>(causes[i]);
    if (!cause || !loop.contains(cause)) continue;
    if (is_lock_free(*cause, loop, dominators)) return nullptr;
    if (may_poll(*cause, is_fenced)) poll = cause;
    causes.insert_range(cause->operand_values());
    if (const auto* phi = dyn_cast<PHINode>(cause)) {
      const BasicBlock* fork = dominators.getNode(phi->getParent())->getIDom()->getBlock();
      const bool is_header = phi->getParent() == loop.getHeader();
      for (const BasicBlock* from : phi->blocks()) add_branches(is_header ? from : fork, from);
    }
  }
  return poll;
}

const Instruction* find_wait(const Schedule& schedule) {
  for (const Loop* loop : schedule.loops().getLoopsInPreorder()) {
    if (const Instruction* wait = find_wait(*loop, schedule.dominators())) return wait;
  }
  return nullptr;
}

bool is_volatile_local_access(const Instruction& instruction) {
  if (!isa<LoadInst, StoreInst>(instruction) || !instruction.isVolatile()) return false;
  const Value* address = getLoadStorePointerOperand(&instruction);
  if (address->getType()->getPointerAddressSpace() == ir::local_space) return true;
  SmallVector<const Value*> objects;
  getUnderlyingObjects(address, objects, nullptr, /*MaxLookup=*/0);
  return all_of(objects, ir::is_local_variable);
}

void drop_volatile_on_local_memory(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    if (!is_volatile_local_access(instruction)) continue;
    if (auto* load = dyn_cast<LoadInst>(&instruction)) load->setVolatile(false);
    if (auto* store = dyn_cast<StoreInst>(&instruction)) store->setVolatile(false);
  }
}

}  // namespace weft::spmd
