#include "compiler/spmd/widen_atomic.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace weft::spmd {

using namespace llvm;

namespace {

/// How the operands of several such updates fold into one.
std::optional<Intrinsic::ID> reduction_for(AtomicRMWInst::BinOp operation) {
  switch (operation) {
    case AtomicRMWInst::Add:
    case AtomicRMWInst::Sub:
      return Intrinsic::vector_reduce_add;
    case AtomicRMWInst::And:
      return Intrinsic::vector_reduce_and;
    case AtomicRMWInst::Or:
      return Intrinsic::vector_reduce_or;
    case AtomicRMWInst::Xor:
      return Intrinsic::vector_reduce_xor;
    case AtomicRMWInst::Min:
      return Intrinsic::vector_reduce_smin;
    case AtomicRMWInst::Max:
      return Intrinsic::vector_reduce_smax;
    case AtomicRMWInst::UMin:
      return Intrinsic::vector_reduce_umin;
    case AtomicRMWInst::UMax:
      return Intrinsic::vector_reduce_umax;
    default:
      return std::nullopt;
  }
}

/// For each lane, the fold of the operands of the lanes before it.
Value* fold_earlier_lanes(WideBuilder& builder, AtomicRMWInst::BinOp fold, Value* operands,
                          Value* identity) {
  const auto moved_up = [&](Value* wide, unsigned by) {
    return builder.CreateShuffleVector(
        wide, identity, map_to_vector(seq(builder.lanes()), [&](unsigned lane) {
          return static_cast<int>(lane >= by ? lane - by : builder.lanes());
        }));
  };
  Value* earlier = moved_up(operands, 1);
  for (unsigned reach = 1; reach < builder.lanes(); reach *= 2) {
    earlier = buildAtomicRMWValue(fold, builder, earlier, moved_up(earlier, reach));
  }
  return earlier;
}

bool is_unread_real_sum(const AtomicRMWInst& update) {
  return update.getOperation() == AtomicRMWInst::FAdd && update.use_empty() &&
         (update.getType()->isFloatTy() || update.getType()->isDoubleTy());
}

/// Adds the lanes in their order, so that the sum rounds as it would with one update for each.
void add_reals(const Widening& widening, AtomicRMWInst& update, Value* mask) {
  WideBuilder& builder = widening.builder;
  Type* type = update.getType();
  Type* word = builder.getIntNTy(type->getScalarSizeInBits());
  Value* address = widening.values.base(update.getPointerOperand());
  Value* terms = builder.blend(mask, widening.values.wide(update.getValOperand()),
                               builder.splat(ConstantFP::getNegativeZero(type)));
  LoadInst* first = builder.CreateAlignedLoad(word, address, update.getAlign());
  first->setAtomic(AtomicOrdering::Monotonic);
  BasicBlock* before = builder.GetInsertBlock();
  BasicBlock* retry = builder.new_block("add");
  BasicBlock* done = builder.new_block("added");
  builder.CreateBr(retry);

  builder.SetInsertPoint(retry);
  PHINode* seen = builder.CreatePHI(word, 2);
  Value* sum = builder.CreateFAddReduce(builder.CreateBitCast(seen, type), terms);
  Value* swap = builder.CreateAtomicCmpXchg(address, seen, builder.CreateBitCast(sum, word),
                                            update.getAlign(), update.getOrdering(),
                                            AtomicOrdering::Monotonic);
  seen->addIncoming(first, before);
  seen->addIncoming(builder.CreateExtractValue(swap, 0), retry);
  builder.CreateCondBr(builder.CreateExtractValue(swap, 1), done, retry);
  builder.SetInsertPoint(done);
}

}  // namespace

bool can_combine(const AtomicRMWInst& update, const Shapes& shapes) {
  return (reduction_for(update.getOperation()) || is_unread_real_sum(update)) &&
         shapes.of(update.getPointerOperand()).is_uniform();
}

Value* combine_atomic(const Widening& widening, AtomicRMWInst& update, Value* mask) {
  if (is_unread_real_sum(update)) {
    add_reals(widening, update, mask);
    return nullptr;
  }
  WideBuilder& builder = widening.builder;
  const AtomicRMWInst::BinOp operation = update.getOperation();
  const Intrinsic::ID reduction = *reduction_for(operation);
  Value* identity = builder.splat(getReductionIdentity(reduction, update.getType(), {}));
  Value* operands = builder.blend(mask, widening.values.wide(update.getValOperand()), identity);

  Value* before =
      builder.CreateAtomicRMW(operation, widening.values.base(update.getPointerOperand()),
                              builder.CreateUnaryIntrinsic(reduction, operands), update.getAlign(),
                              update.getOrdering(), update.getSyncScopeID());
  if (update.use_empty()) return nullptr;
  const AtomicRMWInst::BinOp fold =
      operation == AtomicRMWInst::Sub ? AtomicRMWInst::Add : operation;
  return buildAtomicRMWValue(operation, builder, builder.splat(before),
                             fold_earlier_lanes(builder, fold, operands, identity));
}

}  // namespace weft::spmd
