#include "compiler/check/meetings.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/walks.hpp"
#include "compiler/spmd/checks.hpp"
#include "compiler/spmd/cuts.hpp"
#include "image/cpu_abi.hpp"

namespace weft::check {

using namespace llvm;
using image::CheckKind;

namespace {

SetVector<Function*> functions_that_wait(Module& module) {
  SetVector<Function*> found;
  for (Function& function : module) {
    const std::optional<ir::Intrinsic> intrinsic = ir::intrinsic_of(function);
    if (intrinsic && suspends(*intrinsic)) found.insert(&function);
  }
  ir::add_callers(found);
  return found;
}

/// To leave scopes that have variables, Clang stores where it is going in a slot of its own, which
/// holds only constants and has no lifetime. The way out of the function is always number 1.
bool sets_out_for_return(const Instruction* instruction) {
  const auto* store = dyn_cast_or_null<StoreInst>(instruction);
  const auto* goal = store ? dyn_cast<ConstantInt>(store->getValueOperand()) : nullptr;
  return goal && goal->isOne() && isa<AllocaInst>(store->getPointerOperand()) &&
         all_of(store->getPointerOperand()->users(), [](const User* user) {
           return isa<LoadInst>(user) ||
                  (isa<StoreInst>(user) && isa<Constant>(user->getOperand(0)));
         });
}

bool only_returns(const BasicBlock& block) {
  return isa<ReturnInst>(block.getTerminator()) && none_of(block, [](const Instruction& each) {
           return each.mayHaveSideEffects() && !each.isLifetimeStartOrEnd();
         });
}

/// After `if (a || b)`, several tests lead to it. Where an `if` ends, a plain jump does too.
bool is_conditional(const BasicBlock& block) {
  return !block.isEntryBlock() && none_of(predecessors(&block), [](const BasicBlock* before) {
    return before->getSingleSuccessor() != nullptr;
  });
}

bool ends_in_return_statement(const BasicBlock& block) {
  const BasicBlock* next = block.getSingleSuccessor();
  if (!next) return false;
  return sets_out_for_return(block.getTerminator()->getPrevNode()) ||
         ((block.getSinglePredecessor() || is_conditional(block)) && only_returns(*next));
}

/// Null if it counts votes or waits for the grid.
Instruction* plain_barrier_after(Instruction& note) {
  for (Instruction& next : make_range(note.getIterator(), note.getParent()->end())) {
    if (!ir::suspends(next)) continue;
    return ir::intrinsic_called(next) == ir::Intrinsic::barrier ? &next : nullptr;
  }
  return nullptr;
}

}  // namespace

void note_exits(Module& module, Sites& sites) {
  if (Function* exit = ir::find_intrinsic(module, ir::Intrinsic::exit)) {
    for (User* call : exit->users()) {
      sites.note(*cast<CallInst>(call), {.kind = CheckKind::retirement});
    }
  }
}

void note_returns(Module& module, Sites& sites) {
  if (!ir::has_kernel_with(ir::warps_attribute, module)) return;
  for (Function* function : functions_that_wait(module)) {
    // A kernel that was PTX has no statements to go by.
    const bool has_source = function->getSubprogram() != nullptr;
    for (BasicBlock& block : *function) {
      const bool is_exit = ir::is_kernel(*function) && isa<ReturnInst>(block.getTerminator());
      if (has_source ? ends_in_return_statement(block) : is_exit) {
        sites.note(*block.getTerminator(), {.kind = CheckKind::retirement});
      }
    }
  }
}

void note_meetings(Module& module, Sites& sites) {
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      if (isa<FenceInst>(instruction)) sites.note(instruction, {.kind = CheckKind::fence});
      const std::optional<ir::Intrinsic> intrinsic = ir::intrinsic_called(instruction);
      if (!intrinsic || intrinsic == ir::Intrinsic::warp_active) continue;
      if (is_group_collective(*intrinsic)) {
        sites.note(instruction, {.kind = CheckKind::barrier});
      } else if (is_warp_collective(*intrinsic)) {
        sites.note(instruction, {.kind = CheckKind::warp_function}, instruction.getOperand(0));
      } else if (intrinsic == ir::Intrinsic::release) {
        sites.note(instruction, {.kind = CheckKind::release}, instruction.getOperand(0));
      }
    }
  }
}

void thin_out_notes(spmd::Kernel& kernel) {
  SmallVector<Instruction*> arrivals;
  for (Instruction& instruction : make_early_inc_range(instructions(*kernel.function))) {
    const std::optional<spmd::Note> note = spmd::Note::of(instruction);
    if (!note) continue;
    if (isa<Constant>(note->condition) && cast<Constant>(note->condition)->isNullValue()) {
      instruction.eraseFromParent();
    } else if (Sites::kind_of(*note->site) == CheckKind::barrier) {
      arrivals.push_back(&instruction);
    }
  }
  if (arrivals.empty() || kernel.needs_fibres) return;
  const spmd::Schedule schedule(*kernel.function);
  const spmd::Shapes in_group(schedule, spmd::Scope::group);
  for (Instruction* note : arrivals) {
    Instruction* barrier = plain_barrier_after(*note);
    if (!barrier || !in_group.divergence().has_every_lane(*note->getParent())) continue;
    IRBuilder<> builder(barrier);
    spmd::emit_cut(builder, image::site_of(0, image::Meeting::barrier));
    barrier->eraseFromParent();
    note->eraseFromParent();
  }
}

}  // namespace weft::check
