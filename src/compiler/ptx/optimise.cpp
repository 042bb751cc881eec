#include "compiler/ptx/optimise.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/Scalar/InferAddressSpaces.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/spmd/simplify.hpp"

namespace weft::ptx {

using namespace llvm;

namespace {

/// Without the target's help, which would cast private variables to their own space before the
/// optimiser has replaced those that are only copies.
void follow_casts(Function& function) {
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
  optimiser.run(module, "default<O3>,function(infer-address-spaces,early-cse)");
}

}  // namespace weft::ptx
