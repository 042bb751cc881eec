#include "compiler/spmd/busy_items.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/spmd/parameters.hpp"

namespace weft::spmd {

using namespace llvm;
using namespace llvm::PatternMatch;
using Conditions = BusyItems::Conditions;

namespace {

constexpr unsigned deepest_expression = 6;
/// With more blocks than this, the bound would cost more than it is likely to save.
constexpr unsigned most_busy_blocks = 24;

bool does_work(const Instruction& instruction) {
  if (!instruction.mayHaveSideEffects() || isa<AssumeInst>(instruction)) return false;
  const auto* store = dyn_cast<StoreInst>(&instruction);
  return !store || getUnderlyingObject(store->getPointerOperand()) !=
                       instruction.getFunction()->getArg(parameter::carried);
}

/// Whether `value` can be computed ahead of the row, for all of it.
bool is_known_for_row(const Value* value, unsigned depth = 0) {
  if (const auto* argument = dyn_cast<Argument>(value)) {
    return !parameter::is_consecutive(argument->getArgNo()) &&
           argument->getArgNo() != parameter::frame;
  }
  const auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction) return true;
  return depth < deepest_expression && !instruction->mayReadOrWriteMemory() &&
         !isa<PHINode, FreezeInst>(instruction) && isSafeToSpeculativelyExecute(instruction) &&
         all_of(
             instruction->operands(),
             [&](const Value* each) { return is_known_for_row(each, depth + 1); });
}

bool is_local_x(const Value* value) {
  while (isa<TruncInst, SExtInst, ZExtInst>(value) &&
         value->getType()->getScalarSizeInBits() >= 16) {
    value = cast<CastInst>(value)->getOperand(0);
  }
  return isa<Argument>(value) && cast<Argument>(value)->getArgNo() == parameter::local_x;
}

void add_bound(Conditions& conditions, const Value* id, CmpInst::Predicate predicate,
               Value* limit) {
  const bool is_upper =
      ICmpInst::isLT(predicate) || ICmpInst::isLE(predicate) || predicate == CmpInst::ICMP_EQ;
  if (is_upper && is_local_x(id) && is_known_for_row(limit))
    conditions.bounds.emplace_back(predicate, limit);
}

void add(Conditions& conditions, Value* condition, bool holds) {
  Value* left = nullptr;
  Value* right = nullptr;
  CmpPredicate compared;
  if (is_known_for_row(condition)) {
    conditions.for_row.emplace_back(condition, holds);
  } else if (holds ? match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))
                   : match(condition, m_LogicalOr(m_Value(left), m_Value(right)))) {
    add(conditions, left, holds);
    add(conditions, right, holds);
  } else if (match(condition, m_ICmp(compared, m_Value(left), m_Value(right)))) {
    const CmpInst::Predicate predicate =
        holds ? compared.dropSameSign() : CmpInst::getInversePredicate(compared);
    add_bound(conditions, left, predicate, right);
    add_bound(conditions, right, CmpInst::getSwappedPredicate(predicate), left);
  }
}

Conditions conditions_for(const BasicBlock& block, const DominatorTree& dominators) {
  Conditions conditions;
  for (auto* node = dominators.getNode(&block)->getIDom(); node; node = node->getIDom()) {
    const auto* branch = dyn_cast<BranchInst>(node->getBlock()->getTerminator());
    if (!branch || branch->isUnconditional()) continue;
    for (const unsigned side : {0, 1}) {
      const BasicBlockEdge edge(node->getBlock(), branch->getSuccessor(side));
      if (dominators.dominates(edge, &block)) add(conditions, branch->getCondition(), side == 0);
    }
  }
  return conditions;
}

class Counter {
 public:
  Counter(IRBuilderBase& builder, ArrayRef<Value*> arguments)
      : builder_(builder), arguments_(arguments) {}

  Value* items_that_meet(const Conditions& conditions) {
    Value* count = arguments_[parameter::of(ir::Intrinsic::local_size, 0)];
    for (const auto& [predicate, limit] : conditions.bounds) {
      Value* end = builder_.CreateIntCast(ahead_of_row(limit), count->getType(),
                                          CmpInst::isSigned(predicate));
      if (!ICmpInst::isLT(predicate)) {
        end = builder_.CreateBinaryIntrinsic(
            CmpInst::isSigned(predicate) ? Intrinsic::sadd_sat : Intrinsic::uadd_sat, end,
            builder_.getInt64(1));
      }
      if (CmpInst::isSigned(predicate)) {
        end = builder_.CreateBinaryIntrinsic(Intrinsic::smax, end, builder_.getInt64(0));
      }
      count = builder_.CreateBinaryIntrinsic(Intrinsic::umin, count, end);
    }
    Value* none = builder_.getInt64(0);
    for (const auto& [condition, holds] : conditions.for_row) {
      count = builder_.CreateSelect(ahead_of_row(condition), holds ? count : none,
                                    holds ? none : count);
    }
    return count;
  }

 private:
  /// The kernel may not have computed it at all, and then it may be poison.
  Value* ahead_of_row(Value* value) { return builder_.CreateFreeze(copy(value)); }

  Value* copy(Value* value) {
    if (const auto* argument = dyn_cast<Argument>(value)) return arguments_[argument->getArgNo()];
    const auto* original = dyn_cast<Instruction>(value);
    if (!original) return value;
    Instruction* result = original->clone();
    for (Use& operand : result->operands()) operand.set(copy(operand));
    return builder_.Insert(result);
  }

  IRBuilderBase& builder_;
  ArrayRef<Value*> arguments_;
};

}  // namespace

BusyItems::BusyItems(const Region& region) {
  const DominatorTree dominators(*region.scalar);
  for (const BasicBlock& block : *region.scalar) {
    if (none_of(block, does_work)) continue;
    const Conditions& conditions = busy_blocks_.emplace_back(conditions_for(block, dominators));
    const bool is_open = conditions.bounds.empty() && conditions.for_row.empty();
    if (is_open || busy_blocks_.size() > most_busy_blocks) return;
  }
  is_bounded_ = busy_blocks_.empty() ||
                any_of(busy_blocks_, [](const Conditions& each) { return !each.bounds.empty(); });
}

bool BusyItems::is_only_first() const {
  const auto admits_one = [](const std::pair<CmpInst::Predicate, Value*>& bound) {
    return match(bound.second, m_SpecificInt(ICmpInst::isLT(bound.first) ? 1 : 0));
  };
  return is_bounded_ && all_of(busy_blocks_, [&](const Conditions& each) {
           return any_of(each.bounds, admits_one);
         });
}

Value* BusyItems::count(IRBuilderBase& builder, ArrayRef<Value*> arguments) const {
  Counter counter(builder, arguments);
  Value* most = builder.getInt64(0);
  for (const Conditions& conditions : busy_blocks_) {
    most =
        builder.CreateBinaryIntrinsic(Intrinsic::umax, most, counter.items_that_meet(conditions));
  }
  return most;
}

}  // namespace weft::spmd
