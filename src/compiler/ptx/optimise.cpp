#include "compiler/ptx/optimise.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/Scalar/InferAddressSpaces.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/spmd/simplify.hpp"

namespace weft::ptx {

using namespace llvm;

namespace {

bool may_have_short_address(const Value* pointer) {
  SmallVector<const Value*> objects;
  getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/0);
  return any_of(objects, [](const Value* object) {
    const unsigned space = object->getType()->getPointerAddressSpace();
    const auto* parameter = dyn_cast<Argument>(object);
    return space == ir::local_space || space == ir::constant_space || isa<AllocaInst>(object) ||
           (parameter && parameter->hasByValAttr());
  });
}

/// Shared, constant and private memory have no null pointer, but LLVM would cast one to them and
/// back. It does not look through a `freeze`, which later passes remove.
void keep_nulls_generic(Function& function) {
  Value* hidden = nullptr;
  for (Instruction& instruction : instructions(function)) {
    if (!isa<PHINode, SelectInst, ICmpInst>(instruction)) continue;
    for (Use& operand : instruction.operands()) {
      if (!isa<ConstantPointerNull>(operand) ||
          operand->getType()->getPointerAddressSpace() != ir::generic_space ||
          none_of(instruction.operand_values(), [&](const Value* other) {
            return other->getType() == operand->getType() && may_have_short_address(other);
          })) {
        continue;
      }
      if (hidden == nullptr) hidden = new FreezeInst(operand, "", function.getEntryBlock().begin());
      operand = hidden;
    }
  }
}

/// Without the target's help, which would cast private variables to their own space before the
/// optimiser has replaced those that are only copies.
void follow_casts(Function& function) {
  keep_nulls_generic(function);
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
  for_each(module, keep_nulls_generic);
  optimiser.run(module, "function(infer-address-spaces)");
}

}  // namespace weft::ptx
