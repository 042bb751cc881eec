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

}  // namespace

bool can_combine(const AtomicRMWInst& update, const Shapes& shapes) {
  return reduction_for(update.getOperation()) && shapes.of(update.getPointerOperand()).is_uniform();
}

Value* combine_atomic(const Widening& widening, AtomicRMWInst& update, Value* mask) {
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
