#include "compiler/spmd/idle_trips.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Instructions.h>

namespace weft::spmd {

using namespace llvm;

namespace {

/// Whether `left predicate right`, once it is false in a trip of `loop`, is so in all later ones.
bool stays_false(CmpInst::Predicate predicate, const SCEV* left, const SCEV* right,
                 const Loop& loop, ScalarEvolution& evolution) {
  const auto* index = dyn_cast<SCEVAddRecExpr>(left);
  if (!index || index->getLoop() != &loop || !evolution.isLoopInvariant(right, &loop)) return false;
  if (predicate == CmpInst::ICMP_EQ) {
    return index->getStart() == right && index->hasNoSelfWrap() &&
           evolution.isKnownNonZero(index->getStepRecurrence(evolution));
  }
  return evolution.getMonotonicPredicateType(index, predicate) ==
         ScalarEvolution::MonotonicallyDecreasing;
}

/// Whether the header skips to the latch for good, and such trips change nothing.
bool has_idle_end(const Loop& loop, ScalarEvolution& evolution) {
  BasicBlock* latch = loop.getLoopLatch();
  const BasicBlock* exit = loop.getExitBlock();
  const auto* guard = dyn_cast<BranchInst>(loop.getHeader()->getTerminator());
  if (!guard || !guard->isConditional() || !exit || !exit->phis().empty() ||
      loop.getExitingBlock() != latch || count(guard->successors(), latch) != 1 ||
      latch == loop.getHeader() || !evolution.hasLoopInvariantBackedgeTakenCount(&loop)) {
    return false;
  }
  const auto acts = [](const Instruction& each) { return each.mayHaveSideEffects(); };
  const auto* test = dyn_cast<ICmpInst>(guard->getCondition());
  if (!test || any_of(*loop.getHeader(), acts) || any_of(*latch, acts)) return false;

  const CmpInst::Predicate works =
      guard->getSuccessor(1) == latch ? test->getPredicate() : test->getInversePredicate();
  const SCEV* left = evolution.getSCEV(test->getOperand(0));
  const SCEV* right = evolution.getSCEV(test->getOperand(1));
  return stays_false(works, left, right, loop, evolution) ||
         stays_false(CmpInst::getSwappedPredicate(works), right, left, loop, evolution);
}

}  // namespace

void skip_idle_trips(Function& function, Optimiser& optimiser) {
  FunctionAnalysisManager& analyses = optimiser.analyses();
  ScalarEvolution& evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
  auto loops = analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder();
  erase_if(loops, [&](const Loop* loop) { return !has_idle_end(*loop, evolution); });
  for (const Loop* loop : loops) {
    BasicBlock* latch = loop->getLoopLatch();
    latch->removePredecessor(loop->getHeader());
    loop->getHeader()->getTerminator()->replaceSuccessorWith(latch, loop->getExitBlock());
  }
  optimiser.run(function, "simplifycfg");
}

}  // namespace weft::spmd
