#include "compiler/spmd/widen_instruction.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/spmd/access.hpp"
#include "compiler/spmd/checks.hpp"
#include "compiler/spmd/parts.hpp"
#include "compiler/spmd/votes.hpp"
#include "compiler/spmd/widen_atomic.hpp"
#include "compiler/spmd/widen_checks.hpp"
#include "compiler/spmd/widen_memory.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

class InstructionWidener : Widening {
 public:
  InstructionWidener(const Widening& widening, Instruction& instruction, Value* mask)
      : Widening(widening), instruction_(instruction), mask_(mask) {}

  Value* emit() {
    if (isa<AssumeInst>(instruction_)) return nullptr;
    if (is_check(instruction_) && !is_serial(instruction_, shapes)) {
      return widen_check(*this, instruction_, mask_);
    }
    if (is_vote(instruction_)) {
      Value* against = builder.CreateNot(builder.CreateFreeze(wide(0)));
      return builder.CreateNot(builder.any(builder.narrow(mask_, against)));
    }
    if (shapes.of(&instruction_).is_strided()) return base();
    if (is_serial(instruction_, shapes)) return lane_by_lane();
    if (isa<LoadInst, StoreInst>(instruction_)) return widen_access(*this, instruction_, mask_);
    if (auto* update = dyn_cast<AtomicRMWInst>(&instruction_))
      return combine_atomic(*this, *update, mask_);
    if (auto* call = dyn_cast<CallInst>(&instruction_)) return widen_call(*call);
    if (instruction_.isIntDivRem() && !isa<Constant>(operand(1))) return divide();
    if (isa<ExtractValueInst, InsertValueInst, ExtractElementInst, InsertElementInst>(
            instruction_)) {
      return move_part();
    }
    if (isa<SelectInst>(instruction_) && has_parts(instruction_.getType())) {
      return builder.blend(wide(0), wide(1), wide(2));
    }
    return elementwise();
  }

 private:
  [[nodiscard]] Value* operand(unsigned index) const { return instruction_.getOperand(index); }
  [[nodiscard]] Value* wide(unsigned index) const { return values.wide(operand(index)); }

  Instruction* copy_with(function_ref<Value*(const Use&)> replacement) {
    Instruction* copy = instruction_.clone();
    for (const Use& use : instruction_.operands()) {
      copy->setOperand(use.getOperandNo(), replacement(use));
    }
    return builder.Insert(copy, instruction_.getName());
  }

  /// The result for lane 0.
  Value* base() {
    const bool has_moving_operand =
        any_of(instruction_.operands(), [&](Value* each) { return !shapes.of(each).is_uniform(); });
    if (isa<SExtInst, ZExtInst>(instruction_) && has_moving_operand) {
      return extend_exactly(operand(0), isa<SExtInst>(instruction_));
    }
    if (const auto* load = dyn_cast<LoadInst>(&instruction_); load && splits_well(*load)) {
      return load_components(*load);
    }
    const auto* address = dyn_cast<GetElementPtrInst>(&instruction_);
    Instruction* copy = copy_with([&](const Use& use) {
      const CastInst* bounded = address ? shapes.bounded_index(*address, use) : nullptr;
      return bounded ? extend_bounded(*bounded) : values.base(use);
    });
    // Lane 0 may be dead, and then the source promises nothing about it.
    if (has_moving_operand) copy->dropPoisonGeneratingAnnotations();
    return copy;
  }

  /// Redoes the arithmetic in the wider type, because a dead lane 0 may overflow the narrow one.
  Value* extend_exactly(Value* narrow, bool is_signed) {
    Type* type = instruction_.getType();
    if (shapes.of(narrow).is_uniform()) {
      return builder.CreateIntCast(values.base(narrow), type, is_signed);
    }
    auto* operation = cast<Instruction>(narrow);
    if (isa<TruncInst>(operation)) {
      return builder.CreateZExtOrTrunc(values.base(operation->getOperand(0)), type);
    }
    return builder.CreateBinOp(cast<BinaryOperator>(operation)->getOpcode(),
                               extend_exactly(operation->getOperand(0), is_signed),
                               extend_exactly(operation->getOperand(1), is_signed));
  }

  /// In `if (i > 0) a[i - 1]`, a dead lane 0 has wrapped below zero. So count from the far end.
  Value* extend_bounded(const CastInst& extension) {
    Value* narrow = values.base(extension.getOperand(0));
    if (isa<SExtInst>(extension)) return builder.CreateSExt(narrow, extension.getType());
    const std::int64_t stride = shapes.of(extension.getOperand(0)).stride;
    const std::uint32_t reach = std::max<std::int64_t>(stride, 0) * builder.lanes();
    Value* end =
        builder.CreateZExt(builder.CreateAdd(narrow, builder.getInt32(reach)), extension.getType());
    return builder.CreateSub(end, ConstantInt::get(extension.getType(), reach));
  }

  /// A broadcast from memory is free, and one from a register is not.
  static bool splits_well(const LoadInst& load) {
    return load.isSimple() && load.getType()->isVectorTy() &&
           load.getType()->getScalarSizeInBits() % 32 == 0 &&
           all_of(load.users(), IsaPred<ExtractElementInst>);
  }

  Value* load_components(const LoadInst& load) {
    Type* element = load.getType()->getScalarType();
    const Align alignment =
        commonAlignment(load.getAlign(), load.getDataLayout().getTypeStoreSize(element));
    return make_from_parts(builder, load.getType(), [&](unsigned i) {
      Value* address = builder.CreateConstGEP1_32(element, values.base(operand(0)), i);
      return builder.CreateAlignedLoad(element, address, alignment);
    });
  }

  Value* elementwise() {
    Instruction* copy = copy_with([&](const Use& use) {
      const bool may_stay_scalar = isa<GetElementPtrInst>(instruction_) ||
                                   (isa<SelectInst>(instruction_) && use.getOperandNo() == 0);
      return may_stay_scalar && shapes.of(use).is_uniform() ? values.base(use) : values.wide(use);
    });
    copy->mutateType(builder.widen(instruction_.getType()));
    copy->dropUnknownNonDebugMetadata({LLVMContext::MD_fpmath});
    return copy;
  }

  Value* move_part() {
    if (const auto* extract = dyn_cast<ExtractValueInst>(&instruction_)) {
      return builder.CreateExtractValue(wide(0), extract->getIndices());
    }
    if (const auto* insert = dyn_cast<InsertValueInst>(&instruction_)) {
      return builder.CreateInsertValue(wide(0), wide(1), insert->getIndices());
    }
    const unsigned index =
        cast<ConstantInt>(operand(instruction_.getNumOperands() - 1))->getZExtValue();
    return isa<ExtractElementInst>(instruction_)
               ? builder.CreateExtractValue(wide(0), index)
               : builder.CreateInsertValue(wide(0), wide(1), index);
  }

  /// No vector unit divides integers, but a double holds the quotient of two 32-bit ones exactly.
  Value* divide() {
    const auto opcode = cast<BinaryOperator>(instruction_).getOpcode();
    Value* dividend = wide(0);
    Value* divisor = wide(1);
    Type* type = divisor->getType();
    if (type->getScalarSizeInBits() > 32) {
      return builder.CreateBinOp(opcode, builder.CreateFreeze(dividend),
                                 builder.blend(mask_, divisor, ConstantInt::get(type, 1)));
    }
    const bool is_signed = opcode == Instruction::SDiv || opcode == Instruction::SRem;
    const auto to_real = is_signed ? Instruction::SIToFP : Instruction::UIToFP;
    Type* real = builder.widen(builder.getDoubleTy());
    Value* quotient =
        builder.CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI,
                           builder.CreateFDiv(builder.CreateCast(to_real, dividend, real),
                                              builder.CreateCast(to_real, divisor, real)),
                           type);
    if (opcode == Instruction::SDiv || opcode == Instruction::UDiv) return quotient;
    return builder.CreateSub(dividend, builder.CreateMul(quotient, divisor));
  }

  /// It is only a hint, so it is for the last lane, and for where the next vector may end.
  Value* widen_prefetch() {
    const auto at = [&](Value* address) {
      return copy_with(
          [&](const Use& use) { return use.getOperandNo() == 0 ? address : use.get(); });
    };
    Value* addresses = builder.CreateFreeze(wide(0));
    Value* first = builder.CreateExtractElement(addresses, std::uint64_t{0});
    Value* last = builder.CreateExtractElement(addresses, builder.lanes() - 1);
    at(builder.CreatePtrAdd(last, builder.CreatePtrDiff(builder.getInt8Ty(), last, first)));
    return at(last);
  }

  Value* widen_call(CallInst& call) {
    const Intrinsic::ID id = call.getIntrinsicID();
    if (id == Intrinsic::prefetch) return widen_prefetch();
    const auto arguments = map_to_vector(call.args(), [&](const Use& use) {
      return isVectorIntrinsicWithScalarOpAtArg(id, use.getOperandNo(), nullptr) ? values.base(use)
                                                                                 : values.wide(use);
    });
    Type* type = builder.widen(call.getType());
    CallInst* result = nullptr;
    if (id != Intrinsic::not_intrinsic) {
      result = builder.CreateIntrinsic(type, id, arguments);
    } else {
      Function& scalar = *call.getCalledFunction();
      const FunctionCallee callee = scalar.getParent()->getOrInsertFunction(
          (scalar.getName() + ".v" + Twine(builder.lanes())).str(),
          FunctionType::get(type, SmallVector<Type*>(arguments.size(), type), false),
          scalar.getAttributes());
      result = builder.CreateCall(callee, arguments);
    }
    result->copyIRFlags(&call);
    return result;
  }

  /// Left to itself, LLVM would store the whole vector again for each lane that it picks out.
  Value* spill(Value* scalar) {
    Type* type = scalar->getType();
    if (shapes.of(scalar).is_strided() || has_parts(type)) return nullptr;
    const DataLayout& data_layout = instruction_.getDataLayout();
    if (data_layout.getTypeSizeInBits(type) != data_layout.getTypeAllocSizeInBits(type))
      return nullptr;
    Value* array = builder.temporary(builder.widen(type));
    builder.CreateStore(values.wide(scalar), array);
    return array;
  }

  Value* lane_by_lane() {
    const auto spilled =
        map_to_vector(instruction_.operands(), [&](Value* each) { return spill(each); });
    Value* live = builder.bits(mask_);
    BasicBlock* before = builder.GetInsertBlock();
    BasicBlock* after = builder.new_block("lanes.done");
    BasicBlock* loop = builder.new_block("lanes");
    builder.CreateBr(loop);

    builder.SetInsertPoint(loop);
    const auto start_at = [&](Value* first) {
      PHINode* phi = builder.CreatePHI(first->getType(), 2);
      phi->addIncoming(first, before);
      return phi;
    };
    PHINode* left = start_at(live);
    PHINode* results = instruction_.use_empty()
                           ? nullptr
                           : start_at(PoisonValue::get(builder.widen(instruction_.getType())));
    Value* lane = builder.CreateBinaryIntrinsic(Intrinsic::cttz, left, builder.getTrue());
    Value* result = copy_with([&](const Use& use) -> Value* {
      Value* array = spilled[use.getOperandNo()];
      if (!array) return values.in_lane(use, lane);
      Value* index = builder.CreateZExt(lane, builder.getInt64Ty());
      return builder.CreateLoad(use->getType(), builder.CreateGEP(use->getType(), array, index));
    });
    if (results) {
      result = builder.set_lane(results, result, lane);
      results->addIncoming(result, loop);
    }
    Value* rest =
        builder.CreateAnd(left, builder.CreateSub(left, builder.getIntN(builder.lanes(), 1)));
    left->addIncoming(rest, loop);
    builder.CreateCondBr(builder.CreateIsNotNull(rest), loop, after);

    builder.SetInsertPoint(after);
    return result;
  }

  Instruction& instruction_;
  Value* mask_;
};

}  // namespace

void widen_instruction(const Widening& widening, Instruction& instruction, Value* mask) {
  widening.builder.SetCurrentDebugLocation(instruction.getDebugLoc());
  widening.values.define(&instruction, InstructionWidener(widening, instruction, mask).emit());
}

}  // namespace weft::spmd
