#include "compiler/spmd/crossing_values.hpp"

#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::spmd {

using namespace llvm;

namespace {

/// In instructions. There is room for only one reload, so recomputing never adds a slot.
constexpr unsigned most_recomputed = 15;
constexpr unsigned reload_cost = 8;

bool is_cheap(const Instruction& instruction) {
  if (instruction.isIntDivRem()) return isa<Constant>(instruction.getOperand(1));
  const bool is_arithmetic =
      isa<BinaryOperator, CmpInst, CastInst, SelectInst, GetElementPtrInst, MinMaxIntrinsic>(
          instruction);
  return is_arithmetic && !instruction.getType()->isFPOrFPVectorTy();
}

Instruction* point_of(const Use& use) {
  auto* user = cast<Instruction>(use.getUser());
  auto* phi = dyn_cast<PHINode>(user);
  return phi ? phi->getIncomingBlock(use)->getTerminator() : user;
}

/// The blocks that a value defined in `home` may reach only after a cut.
BlockSet beyond_a_cut(const BasicBlock& home, ArrayRef<BasicBlock*> resume_points,
                      const DominatorTree& dominators) {
  BlockSet reached;
  SmallVector<const BasicBlock*> stack(resume_points);
  while (!stack.empty()) {
    const BasicBlock* block = stack.pop_back_val();
    if (dominators.properlyDominates(&home, block) && reached.insert(block).second) {
      append_range(stack, successors(block));
    }
  }
  return reached;
}

class Saver {
 public:
  Saver(Kernel& kernel, const Shapes& in_group)
      : kernel_(kernel), in_group_(in_group), in_vector_(in_group.schedule(), Scope::vector) {
    kernel.assumptions.add(in_vector_.assumptions());
    for (const BasicBlock* block : in_group.schedule().blocks()) {
      for (const Instruction& instruction : *block) weigh(instruction);
    }
  }

  /// The latest result of `value`, obtained without using it.
  Value* recover(Value* value, IRBuilderBase& builder) {
    auto* definition = dyn_cast<Instruction>(value);
    if (!definition) return value;
    if (recompute_cost_.contains(definition)) {
      Instruction* copy = definition->clone();
      for (Use& operand : copy->operands()) operand.set(recover(operand.get(), builder));
      return builder.Insert(copy, definition->getName());
    }
    Value* home = home_of(*definition);
    if (isa<AllocaInst>(home)) return builder.CreateLoad(value->getType(), home, value->getName());
    // A stride is counted from the first lane. Its slot is stale if that lane has left, and an
    // address that it will not use may have wrapped around.
    const Shape shape = in_vector_.of(value);
    const bool is_sure =
        kernel_.stays_together && (shape.stride == 0 || !value->getType()->isPointerTy());
    return load_from_frame(builder, value->getType(), home, is_sure ? shape : shape.as_guess());
  }

  std::vector<CarriedValue> take_carried() { return std::move(carried_); }

 private:
  void weigh(const Instruction& instruction) {
    if (!is_cheap(instruction)) return;
    unsigned cost = 1;
    for (const Value* operand : instruction.operands()) {
      if (!isa<Instruction>(operand)) continue;
      cost +=
          recompute_cost_.lookup_or(operand, in_group_.of(operand).is_uniform() ? 0 : reload_cost);
    }
    if (cost <= most_recomputed) recompute_cost_[&instruction] = cost;
  }

  /// A variable or an offset in the frame, which is written wherever `definition` runs.
  Value* home_of(Instruction& definition) {
    Value*& home = homes_[&definition];
    if (home) return home;
    BasicBlock& block = *definition.getParent();
    IRBuilder<> after(&block, isa<PHINode>(definition) ? block.getFirstInsertionPt()
                                                       : std::next(definition.getIterator()));
    Type* type = definition.getType();
    if (in_group_.of(&definition).is_uniform()) {
      IRBuilder<> entry(kernel_.function->getEntryBlock().getTerminator());
      home = carried_.emplace_back(&definition, entry.CreateAlloca(type)).variable;
      after.CreateStore(&definition, home);
    } else {
      home = after.getInt64(reserve_slot(kernel_.frame, type, block.getDataLayout()));
      store_in_frame(after, &definition, home);
    }
    return home;
  }

  Kernel& kernel_;
  const Shapes& in_group_;
  Shapes in_vector_;
  DenseMap<const Value*, unsigned> recompute_cost_;
  DenseMap<const Value*, Value*> homes_;
  std::vector<CarriedValue> carried_;
};

}  // namespace

std::vector<CarriedValue> save_crossing_values(Kernel& kernel, const Shapes& in_group,
                                               ArrayRef<BasicBlock*> resume_points) {
  const Schedule& schedule = in_group.schedule();
  SmallVector<Use*> crossing;
  for (BasicBlock* block : schedule.blocks()) {
    const BlockSet beyond = beyond_a_cut(*block, resume_points, schedule.dominators());
    for (Instruction& instruction : *block) {
      for (Use& use : instruction.uses()) {
        if (beyond.contains(point_of(use)->getParent())) crossing.push_back(&use);
      }
    }
  }

  // Uses change last, so that recomputing always copies the original expressions. A phi that lists
  // a block twice must get one value for it.
  Saver saver(kernel, in_group);
  DenseMap<std::pair<Value*, Instruction*>, Value*> recovered;
  for (const Use* use : crossing) {
    IRBuilder<> builder(point_of(*use));
    Value*& value = recovered[{use->get(), point_of(*use)}];
    if (!value) value = saver.recover(use->get(), builder);
  }
  for (Use* use : crossing) use->set(recovered.at({use->get(), point_of(*use)}));
  return saver.take_carried();
}

}  // namespace weft::spmd
