#include "compiler/spmd/grid_strides.hpp"

#include <llvm/IR/PatternMatch.h>

#include "compiler/spmd/access.hpp"
#include "compiler/spmd/cuts.hpp"
#include "compiler/spmd/parameters.hpp"

namespace weft::spmd {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

constexpr unsigned deepest_step = 6;

bool is_multiple_of_grid(const Value* value, unsigned depth = 0) {
  if (const auto* argument = dyn_cast<Argument>(value)) {
    return argument->getArgNo() == parameter::of(ir::Intrinsic::group_count, 0);
  }
  const auto* operation = dyn_cast<Instruction>(value);
  const bool scales = operation && (isa<CastInst>(operation) || operation->isShift() ||
                                    operation->getOpcode() == Instruction::Mul);
  return scales && depth < deepest_step &&
         any_of(
             operation->operands(),
             [&](const Value* each) { return is_multiple_of_grid(each, depth + 1); });
}

struct Index {
  PHINode* phi;
  Value* step;
};

struct StridingLoop {
  BasicBlock* preheader;
  BasicBlock* header;
  BasicBlock* latch;
  SmallVector<Index, 2> indices;
};

SmallVector<Index, 2> grid_indices(const Loop& loop, const Shapes& in_group) {
  SmallVector<Index, 2> indices;
  for (PHINode& phi : loop.getHeader()->phis()) {
    Value* step = nullptr;
    if (match(phi.getIncomingValueForBlock(loop.getLoopLatch()),
              m_c_Add(m_Specific(&phi), m_Value(step))) &&
        loop.isLoopInvariant(step) && in_group.of(step).is_uniform() && is_multiple_of_grid(step)) {
      indices.push_back({&phi, step});
    }
  }
  return indices;
}

/// Only a loop that streams gains, and one that waits is in step already.
bool streams(const Loop& loop, const Shapes& in_vector) {
  bool has_span = false;
  for (const BasicBlock* block : loop.blocks()) {
    for (const Instruction& instruction : *block) {
      if (ir::suspends(instruction)) return false;
      has_span |= isa<LoadInst, StoreInst>(instruction) &&
                  getLoadStoreAddressSpace(&instruction) != ir::local_space &&
                  classify_access(instruction, in_vector).kind == Access::Kind::span;
    }
  }
  return has_span;
}

/// The offset crosses the cut once for the whole row, and the index is then recomputed.
void count_from_start(const StridingLoop& loop, const Index& index) {
  Value* start = index.phi->getIncomingValueForBlock(loop.preheader);
  auto* next = cast<Instruction>(index.phi->getIncomingValueForBlock(loop.latch));
  IRBuilder<> builder(index.phi);
  PHINode* offset = builder.CreatePHI(start->getType(), 2, "offset");
  builder.SetInsertPoint(next);
  Value* next_offset = builder.CreateAdd(offset, index.step);
  offset->addIncoming(Constant::getNullValue(start->getType()), loop.preheader);
  offset->addIncoming(next_offset, loop.latch);
  next->replaceAllUsesWith(builder.CreateAdd(start, next_offset));
  next->eraseFromParent();
  builder.SetInsertPoint(loop.header->getFirstInsertionPt());
  index.phi->replaceAllUsesWith(builder.CreateAdd(start, offset));
  index.phi->eraseFromParent();
}

std::vector<StridingLoop> find_striding_loops(Function& item) {
  std::vector<StridingLoop> found;
  if (item.getArg(parameter::of(ir::Intrinsic::group_count, 0))->use_empty()) return found;
  const Schedule schedule(item);
  const Shapes in_vector(schedule, Scope::vector);
  const Shapes in_group(schedule, Scope::group);
  for (const Loop* loop : schedule.loops()) {
    SmallVector<Index, 2> indices = grid_indices(*loop, in_group);
    if (indices.empty() || !loop->isInnermost() || !streams(*loop, in_vector)) continue;
    found.push_back(
        {loop->getLoopPreheader(), loop->getHeader(), loop->getLoopLatch(), std::move(indices)});
  }
  return found;
}

}  // namespace

void order_grid_strides(Kernel& kernel) {
  for (const StridingLoop& loop : find_striding_loops(*kernel.function)) {
    for (const Index& index : loop.indices) count_from_start(loop, index);
    cut_edge(*loop.latch, *loop.header);
    kernel.strides_over_grid = true;
  }
}

}  // namespace weft::spmd
