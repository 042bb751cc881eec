#include "compiler/spmd/waits.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/walks.hpp"
#include "compiler/spmd/checks.hpp"
#include "compiler/spmd/shapes.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

bool any_in(const Loop& loop, function_ref<bool(const Instruction&)> holds) {
  return any_of(loop.blocks(), [&](const BasicBlock* block) { return any_of(*block, holds); });
}

/// A count that only goes one way hands out work. One that the loop takes back is a semaphore.
bool only_counts(const AtomicRMWInst& update, const Loop& loop) {
  return is_contained({AtomicRMWInst::Add, AtomicRMWInst::Sub}, update.getOperation()) &&
         !PatternMatch::match(update.getValOperand(), PatternMatch::m_Zero()) &&
         !any_in(loop, [&](const Instruction& each) {
           const auto* other = dyn_cast<AtomicRMWInst>(&each);
           return other && other != &update &&
                  unguarded(other->getPointerOperand()) == unguarded(update.getPointerOperand()) &&
                  (other->getOperation() != update.getOperation() ||
                   other->getValOperand() != update.getValOperand());
         });
}

/// What tells a loop that another work-item has got somewhere.
bool may_poll(const Instruction& instruction, const Loop& loop, bool is_fenced) {
  if (const auto* update = dyn_cast<AtomicRMWInst>(&instruction))
    return !only_counts(*update, loop);
  return isa<LoadInst, AtomicCmpXchgInst>(instruction) &&
         (is_fenced || instruction.isAtomic() || instruction.isVolatile());
}

const Value* without_bit_casts(const Value* value) {
  while (const auto* cast = dyn_cast<BitCastInst>(value)) value = cast->getOperand(0);
  return value;
}

/// Whether the swap expects what the loop last found at its address, unchanged.
bool expects_last_seen(const AtomicCmpXchgInst& swap, const Loop& loop) {
  const Value* value = without_bit_casts(swap.getCompareOperand());
  if (loop.isLoopInvariant(value)) return false;
  const auto* phi = dyn_cast<PHINode>(value);
  if (phi && phi->getParent() == loop.getHeader()) {
    value = without_bit_casts(phi->getIncomingValueForBlock(loop.getLoopLatch()));
  }
  // C++ leaves the expected value alone if the swap succeeds, and then the two are the same.
  if (const auto* choice = dyn_cast<SelectInst>(value)) {
    const auto* success = dyn_cast<ExtractValueInst>(choice->getCondition());
    if (success && success->getAggregateOperand() == &swap) {
      value = without_bit_casts(choice->getFalseValue());
    }
  }
  if (const auto* part = dyn_cast<ExtractValueInst>(value))
    return part->getAggregateOperand() == &swap;
  return isa<LoadInst>(value) &&
         unguarded(getLoadStorePointerOperand(value))->stripPointerCasts() ==
             unguarded(swap.getPointerOperand())->stripPointerCasts();
}

/// A swap that each trip tries with the latest value fails only when another one has succeeded.
bool is_lock_free(const Instruction& instruction, const Loop& loop,
                  const DominatorTree& dominators) {
  const auto* swap = dyn_cast<AtomicCmpXchgInst>(&instruction);
  return swap && expects_last_seen(*swap, loop) &&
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

  const bool is_fenced = any_in(loop, IsaPred<FenceInst>);
  const Instruction* poll = nullptr;
  for (std::size_t i = 0; i < causes.size(); ++i) {
    const auto* cause = dyn_cast_or_null<Instruction>(causes[i]);
    if (!cause || !loop.contains(cause)) continue;
    if (is_lock_free(*cause, loop, dominators)) return nullptr;
    if (may_poll(*cause, loop, is_fenced)) poll = cause;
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
  return all_of(ir::objects_behind(address), ir::is_local_variable);
}

void drop_volatile_on_local_memory(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    if (!is_volatile_local_access(instruction)) continue;
    if (auto* load = dyn_cast<LoadInst>(&instruction)) load->setVolatile(false);
    if (auto* store = dyn_cast<StoreInst>(&instruction)) store->setVolatile(false);
  }
}

}  // namespace weft::spmd
