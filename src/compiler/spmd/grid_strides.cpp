#include "compiler/spmd/grid_strides.hpp"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/Operator.h>

#include "compiler/spmd/access.hpp"
#include "compiler/spmd/cuts.hpp"
#include "compiler/spmd/parameters.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

constexpr unsigned deepest_step = 6;

/// Where groups may be partial, the size of a grid is that of its piece and a word of the launch.
const Value* without_other_pieces(const Value* size) {
  const auto* sum = dyn_cast<AddOperator>(size);
  for (const unsigned side : seq(sum ? 2U : 0U)) {
    const auto* word = dyn_cast<LoadInst>(sum->getOperand(side));
    if (word && word->getPointerOperand()->stripInBoundsOffsets() ==
                    word->getFunction()->getArg(parameter::launch)) {
      return sum->getOperand(1 - side);
    }
  }
  return size;
}

void add_factors(const Value* value, SmallVectorImpl<const Value*>& factors, unsigned depth = 0) {
  value = without_other_pieces(value);
  const auto* operation = dyn_cast<Instruction>(value);
  const bool scales = operation && (isa<CastInst>(operation) || operation->isShift() ||
                                    operation->getOpcode() == Instruction::Mul);
  if (scales && depth < deepest_step) {
    for (const Value* operand : operation->operands()) add_factors(operand, factors, depth + 1);
  } else if (!isa<Constant>(value)) {
    factors.push_back(value);
  }
}

/// The number of groups may also have come as an argument.
bool is_multiple_of_grid(const Value* step, const Function& item) {
  SmallVector<const Value*> factors;
  add_factors(step, factors);
  const auto has = [&](ir::Intrinsic query) {
    return is_contained(factors, item.getArg(parameter::of(query, 0)));
  };
  return has(ir::Intrinsic::group_count) || (has(ir::Intrinsic::local_size) && factors.size() > 1);
}

/// An integer or a pointer. A loop that has been unrolled moves it several times.
struct Index {
  PHINode* phi;
  SmallVector<Use*, 1> steps;
};

std::optional<Index> index_of(PHINode& phi, const Loop& loop, const Shapes& in_group) {
  Index index{&phi};
  for (Value* next = phi.getIncomingValueForBlock(loop.getLoopLatch()); next != &phi;) {
    auto* move = dyn_cast<Instruction>(next);
    if (!move || !loop.contains(move) || move->getNumOperands() != 2) return std::nullopt;
    const bool is_sum = move->getOpcode() == Instruction::Add;
    const unsigned moved = is_sum && loop.isLoopInvariant(move->getOperand(0)) ? 1 : 0;
    Use& step = move->getOperandUse(1 - moved);
    if (!(is_sum || isa<GetElementPtrInst>(move)) || !loop.isLoopInvariant(step) ||
        !in_group.of(step).is_uniform()) {
      return std::nullopt;
    }
    index.steps.push_back(&step);
    next = move->getOperand(moved);
  }
  return index;
}

struct StridingLoop {
  BasicBlock* preheader;
  BasicBlock* header;
  BasicBlock* latch;
  SmallVector<Index, 2> indices;
};

SmallVector<Index, 2> grid_indices(const Loop& loop, const Shapes& in_group) {
  SmallVector<Index, 2> indices;
  for (PHINode& phi : loop.getHeader()->phis()) {
    const std::optional<Index> index = index_of(phi, loop, in_group);
    if (index && any_of(index->steps, [&](const Use* step) {
          return is_multiple_of_grid(*step, *phi.getFunction());
        })) {
      indices.push_back(*index);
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
  const DataLayout& layout = next->getDataLayout();
  Type* type =
      start->getType()->isPointerTy() ? layout.getIndexType(start->getType()) : start->getType();
  IRBuilder<> builder(index.phi);
  const auto from_start = [&](Value* offset) {
    return start->getType()->isPointerTy() ? builder.CreatePtrAdd(start, offset)
                                           : builder.CreateAdd(start, offset);
  };
  PHINode* offset = builder.CreatePHI(type, 2, "offset");
  builder.SetInsertPoint(next);
  Value* next_offset = offset;
  for (const Use* step : index.steps) {
    auto* address = dyn_cast<GetElementPtrInst>(step->getUser());
    next_offset = builder.CreateAdd(
        next_offset, address ? emitGEPOffset(&builder, layout, address) : step->get());
  }
  offset->addIncoming(Constant::getNullValue(type), loop.preheader);
  offset->addIncoming(next_offset, loop.latch);
  next->replaceAllUsesWith(from_start(next_offset));
  next->eraseFromParent();
  builder.SetInsertPoint(loop.header->getFirstInsertionPt());
  index.phi->replaceAllUsesWith(from_start(offset));
  index.phi->eraseFromParent();
}

std::vector<StridingLoop> find_striding_loops(Function& item) {
  std::vector<StridingLoop> found;
  const auto is_unused = [&](ir::Intrinsic query) {
    return item.getArg(parameter::of(query, 0))->use_empty();
  };
  if (is_unused(ir::Intrinsic::group_count) && is_unused(ir::Intrinsic::local_size)) return found;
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
