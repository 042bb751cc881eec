#include "compiler/cpu/optimise.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/cpu/local_atomics.hpp"
#include "compiler/ir/intrinsics.hpp"

namespace weft::cpu {

using namespace llvm;

namespace {

constexpr StringLiteral last_passes =
    "sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,"
    "reassociate,loop-mssa(loop-rotate,licm),loop(indvars,loop-deletion),"
    "loop-unroll<O2;no-runtime;no-partial;no-peeling>,"
    "early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm),dse,adce";

/// Where a group has one work-item, only its loops can fill vectors.
constexpr StringLiteral loop_widening_passes =
    "loop-vectorize,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm)";

}  // namespace

void distrust_alignment(Function& function) {
  const auto capped = [](const Value* address, Align alignment) {
    const unsigned space = address->getType()->getPointerAddressSpace();
    const bool is_buffer = space == ir::global_space || space == ir::constant_space;
    return is_buffer ? std::min(alignment, Align(8)) : alignment;
  };
  for (Instruction& instruction : instructions(function)) {
    if (isa<LoadInst, StoreInst>(instruction)) {
      setLoadStoreAlignment(&instruction, capped(getLoadStorePointerOperand(&instruction),
                                                 getLoadStoreAlignment(&instruction)));
    } else if (auto* bulk = dyn_cast<MemIntrinsic>(&instruction)) {
      bulk->setDestAlignment(capped(bulk->getRawDest(), bulk->getDestAlign().valueOrOne()));
      if (auto* copy = dyn_cast<MemTransferInst>(bulk)) {
        copy->setSourceAlignment(capped(copy->getRawSource(), copy->getSourceAlign().valueOrOne()));
      }
    }
  }
}

void inline_bodies(spmd::Kernel& kernel, spmd::Optimiser& optimiser) {
  for (spmd::Region& region : kernel.regions) {
    for (Function** slot : {&region.scalar, &region.masked, &region.full}) {
      Function* body = std::exchange(*slot, nullptr);
      if (!body) continue;
      lower_local_atomics(*body);
      optimiser.run(*body, "instsimplify,adce,simplifycfg");
      InlineFunctionInfo info;
      InlineFunction(*cast<CallInst>(body->user_back()), info);
      body->eraseFromParent();
    }
  }
}

void optimise(Module& module, spmd::Optimiser& optimiser) {
  optimiser.run(module, "globaldce,deadargelim");
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    distrust_alignment(function);
    optimiser.run(function, last_passes);
    if (function.hasFnAttribute(ir::hierarchical_attribute))
      optimiser.run(function, loop_widening_passes);
  }
}

}  // namespace weft::cpu
