#include "compiler/cpu/optimise.hpp"

#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/cpu/local_atomics.hpp"

namespace weft::cpu {

using namespace llvm;

namespace {

constexpr StringLiteral clean_up = "early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg";

}  // namespace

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
    optimiser.run(function, ("sroa," + clean_up + ",loop-mssa(loop-rotate,licm)").str());
    if (function.hasLocalLinkage()) continue;
    optimiser.run(function, ("reassociate,loop-mssa(licm),loop(indvars,loop-deletion),loop-unroll<"
                             "O2;no-runtime;no-partial;no-peeling>," +
                             clean_up + ",loop-mssa(licm),dse,adce")
                                .str());
  }
}

}  // namespace weft::cpu
