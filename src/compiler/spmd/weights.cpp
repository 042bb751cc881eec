#include "compiler/spmd/weights.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/ProfDataUtils.h>

#include "compiler/ir/intrinsics.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

constexpr unsigned trips_of_a_loop = 8;
/// For a loop that follows its batched copy.
constexpr double trips_left_over = 0.25;
constexpr StringLiteral trips_metadata = "weft.trips";

double trips_of(const Loop& loop) {
  const MDNode* note = loop.getLoopLatch()->getTerminator()->getMetadata(trips_metadata);
  return note ? mdconst::extract<ConstantFP>(note->getOperand(0))->getValue().convertToDouble()
              : trips_of_a_loop;
}

/// Of the runs of the block that `block` follows.
double share_of(const BasicBlock& block, const Schedule& schedule) {
  const LoopInfo& loops = schedule.loops();
  if (loops.isLoopHeader(&block)) return trips_of(*loops.getLoopFor(&block));
  const BasicBlock* from = block.getSinglePredecessor();
  std::uint64_t taken = 0;
  std::uint64_t not_taken = 0;
  if (from != &schedule.parent_of(block) || !isa<BranchInst>(from->getTerminator()) ||
      !extractBranchWeights(*from->getTerminator(), taken, not_taken)) {
    return 1;
  }
  const std::uint64_t own = from->getTerminator()->getSuccessor(0) == &block ? taken : not_taken;
  return static_cast<double>(own) / static_cast<double>(std::max({taken, not_taken, 1UL}));
}

}  // namespace

DenseMap<const BasicBlock*, double> weigh_blocks(const Schedule& schedule) {
  DenseMap<const BasicBlock*, double> weights;
  for (const BasicBlock* block : schedule.blocks()) {
    const double weight =
        weights.lookup_or(&schedule.parent_of(*block), 1) * share_of(*block, schedule);
    weights[block] = weight;
  }
  return weights;
}

void mark_rare_exits(Function& function, Optimiser& optimiser) {
  FunctionAnalysisManager& analyses = optimiser.analyses();
  const auto waits = [](const BasicBlock* block) {
    return any_of(*block, [](const Instruction& each) { return ir::suspends(each); });
  };
  for (const Loop* loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
    if (none_of(loop->blocks(), waits)) continue;
    const unsigned known =
        analyses.getResult<ScalarEvolutionAnalysis>(function).getSmallConstantTripCount(loop);
    SmallVector<BasicBlock*> exiting;
    loop->getExitingBlocks(exiting);
    for (BasicBlock* block : exiting) {
      const auto weights = map_to_vector(successors(block), [&](const BasicBlock* next) {
        return loop->contains(next) ? (known != 0 ? known : trips_of_a_loop) : 1;
      });
      setBranchWeights(*block->getTerminator(), weights, /*IsExpected=*/false);
    }
  }
}

void share_trips(Instruction& batch_end, Instruction& original_end, unsigned batch_length) {
  const auto expect = [](Instruction& end, double trips) {
    Constant* number = ConstantFP::get(Type::getDoubleTy(end.getContext()), trips);
    end.setMetadata(trips_metadata, MDNode::get(end.getContext(), ConstantAsMetadata::get(number)));
  };
  expect(batch_end, double{trips_of_a_loop} / batch_length);
  expect(original_end, trips_left_over);
}

bool takes_what_is_left(const Loop* loop) { return loop && trips_of(*loop) == trips_left_over; }

}  // namespace weft::spmd
