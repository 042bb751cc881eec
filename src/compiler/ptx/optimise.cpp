#include "compiler/ptx/optimise.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/Scalar/InferAddressSpaces.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/walks.hpp"
#include "compiler/spmd/simplify.hpp"

namespace weft::ptx {

using namespace llvm;

namespace {

bool may_have_short_address(const Value* pointer) {
  return any_of(ir::objects_behind(pointer), [](const Value* object) {
    const unsigned space = object->getType()->getPointerAddressSpace();
    const auto* parameter = dyn_cast<Argument>(object);
    return space == ir::local_space || space == ir::constant_space || isa<AllocaInst>(object) ||
           (parameter && parameter->hasByValAttr());
  });
}

bool is_sentinel(const Value* value) {
  return isa<Constant>(value) && !isa<UndefValue>(value) &&
         value->getType() == PointerType::get(value->getContext(), ir::generic_space) &&
         !isa<GlobalValue>(getUnderlyingObject(value, /*MaxLookup=*/0));
}

/// Shared, constant and private memory have no address for a null pointer or another plain number,
/// but LLVM would cast one to them and back. It does not look through a `freeze`, which later
/// passes remove.
void keep_sentinels_generic(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    if (!isa<PHINode, SelectInst, ICmpInst>(instruction)) continue;
    SmallDenseMap<Value*, Value*> hidden;
    for (Use& operand : instruction.operands()) {
      if (!is_sentinel(operand) || none_of(instruction.operand_values(), [&](const Value* other) {
            return other->getType() == operand->getType() && may_have_short_address(other);
          })) {
        continue;
      }
      Value*& frozen = hidden[operand];
      if (frozen == nullptr) frozen = new FreezeInst(operand, "", function.getEntryBlock().begin());
      operand = frozen;
    }
  }
}

/// LLVM breaks a mask when it moves that to a space of shorter addresses. Rounding an address, as
/// `va_arg` does, can be a step from it as well.
void turn_masks_into_steps(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    auto* call = dyn_cast<IntrinsicInst>(&instruction);
    if (call == nullptr || call->getIntrinsicID() != Intrinsic::ptrmask) continue;
    IRBuilder<> builder(call);
    Value* mask = call->getArgOperand(1);
    Value* address = builder.CreatePtrToInt(call->getArgOperand(0), mask->getType());
    Value* excess = builder.CreateAnd(address, builder.CreateNot(mask));
    call->replaceAllUsesWith(
        builder.CreatePtrAdd(call->getArgOperand(0), builder.CreateNeg(excess)));
    call->eraseFromParent();
  }
}

/// Without the target's help, which would cast private variables to their own space before the
/// optimiser has replaced those that are only copies.
void follow_casts(Function& function) {
  turn_masks_into_steps(function);
  keep_sentinels_generic(function);
  FunctionAnalysisManager analyses;
  analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  analyses.registerPass([] { return AssumptionAnalysis(); });
  analyses.registerPass([] { return DominatorTreeAnalysis(); });
  analyses.registerPass([] { return TargetIRAnalysis(); });
  InferAddressSpacesPass(ir::generic_space).run(function, analyses);
}

}  // namespace

void optimise(Module& module, spmd::Optimiser& optimiser) {
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    optimiser.run(function, "sroa,early-cse,simplifycfg,loop-mssa(loop-rotate)");
    // Early, so that the optimiser knows that shared and global memory do not overlap.
    follow_casts(function);
    spmd::mark_array_loops(function, optimiser);
  }
  optimiser.run(module, "default<O3>");
  for_each(module, turn_masks_into_steps);
  for_each(module, keep_sentinels_generic);
  optimiser.run(module, "function(infer-address-spaces)");
}

}  // namespace weft::ptx
