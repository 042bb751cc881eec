#include "compiler/check/meetings.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/spmd/checks.hpp"
#include "compiler/spmd/parameters.hpp"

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
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (User* user : found[next]->users()) {
      if (auto* call = dyn_cast<CallInst>(user)) found.insert(call->getFunction());
    }
  }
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

bool ends_in_return_statement(const BasicBlock& block) {
  const BasicBlock* next = block.getSingleSuccessor();
  if (!next) return false;
  return sets_out_for_return(block.getTerminator()->getPrevNode()) ||
         (block.getSinglePredecessor() && only_returns(*next));
}

CallInst* barrier_after(Instruction& note) {
  for (Instruction& next : make_range(note.getIterator(), note.getParent()->end())) {
    if (ir::suspends(next)) return cast<CallInst>(&next);
  }
  return nullptr;
}

void speak_for_group(Instruction& call, spmd::Note note, CallInst& barrier, Sites& sites) {
  IRBuilder<> builder(barrier.getNextNode());
  // As a branch on this id, which bounds the part of a row that is busy.
  Value* is_first_in_row =
      builder.CreateIsNull(call.getFunction()->getArg(spmd::parameter::local_x));
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(is_first_in_row, builder.GetInsertPoint(),
                                                   /*Unreachable=*/false));
  note.condition = builder.CreateIsNull(note.item);
  note.site = sites.add(barrier, {.kind = CheckKind::whole_barrier});
  note.emit(builder);
  call.eraseFromParent();
}

}  // namespace

void note_retirements(Module& module, Sites& sites) {
  if (none_of(module, [](Function& each) { return each.hasFnAttribute(ir::warps_attribute); })) {
    return;
  }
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

void thin_out_notes(spmd::Kernel& kernel, Sites& sites) {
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
  {
    const spmd::Schedule schedule(*kernel.function);
    const spmd::Shapes in_group(schedule, spmd::Scope::group);
    erase_if(arrivals, [&](Instruction* note) {
      return !in_group.divergence().has_every_lane(*note->getParent()) || !barrier_after(*note);
    });
  }
  for (Instruction* note : arrivals) {
    speak_for_group(*note, *spmd::Note::of(*note), *barrier_after(*note), sites);
  }
}

}  // namespace weft::check
