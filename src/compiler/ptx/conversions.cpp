#include "compiler/ptx/conversions.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>

#include <cmath>

namespace weft::ptx {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

Intrinsic::ID instruction_for(const Instruction& conversion) {
  const bool is_signed = isa<FPToSIInst>(conversion);
  const Type& from = *conversion.getOperand(0)->getType();
  const Type& to = *conversion.getType();
  using namespace Intrinsic;
  if (from.isFloatTy() && to.isIntegerTy(32)) return is_signed ? nvvm_f2i_rz : nvvm_f2ui_rz;
  if (from.isFloatTy() && to.isIntegerTy(64)) return is_signed ? nvvm_f2ll_rz : nvvm_f2ull_rz;
  if (from.isDoubleTy() && to.isIntegerTy(32)) return is_signed ? nvvm_d2i_rz : nvvm_d2ui_rz;
  if (from.isDoubleTy() && to.isIntegerTy(64)) return is_signed ? nvvm_d2ll_rz : nvvm_d2ull_rz;
  return not_intrinsic;
}

void restore(Instruction& conversion) {
  const Intrinsic::ID instruction = instruction_for(conversion);
  if (instruction == Intrinsic::not_intrinsic || !conversion.hasOneUse()) return;
  const bool is_signed = isa<FPToSIInst>(conversion);
  const unsigned bits = conversion.getType()->getIntegerBitWidth();
  const double limit = std::ldexp(1, static_cast<int>(is_signed ? bits - 1 : bits));
  const auto lowest = m_SpecificFP(is_signed ? -limit : 0);
  const APInt highest = is_signed ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits);

  Value* real = nullptr;
  Instruction* result = conversion.user_back();
  if (!match(conversion.getOperand(0),
             m_Select(m_SpecificFCmp(CmpInst::FCMP_OGT, m_Value(real), lowest), m_Deferred(real),
                      lowest)) ||
      !match(result,
             m_Select(m_SpecificFCmp(CmpInst::FCMP_OGE, m_Specific(real), m_SpecificFP(limit)),
                      m_SpecificInt(highest), m_Specific(&conversion)))) {
    return;
  }
  if (is_signed) {
    const auto is_number = m_SpecificFCmp(CmpInst::FCMP_ORD, m_Specific(real), m_Specific(real));
    if (!result->hasOneUse() ||
        !match(result->user_back(), m_Select(is_number, m_Specific(result), m_Zero()))) {
      return;
    }
    result = result->user_back();
  }

  IRBuilder<> builder(result);
  Value* whole = builder.CreateIntrinsic(instruction, {real});
  if (bits == 64 || real->getType()->isDoubleTy()) {
    whole = builder.CreateSelect(builder.CreateFCmpORD(real, real), whole,
                                 Constant::getNullValue(whole->getType()));
  }
  result->replaceAllUsesWith(whole);
}

void expand_modf(IntrinsicInst& call) {
  IRBuilder<> builder(&call);
  Value* real = call.getArgOperand(0);
  Value* whole = builder.CreateUnaryIntrinsic(Intrinsic::trunc, real);
  Value* rest = builder.CreateSelect(builder.CreateFCmpOEQ(real, whole),
                                     Constant::getNullValue(real->getType()),
                                     builder.CreateFSub(real, whole));
  Value* parts = builder.CreateInsertValue(PoisonValue::get(call.getType()),
                                           builder.CreateCopySign(rest, real), 0);
  call.replaceAllUsesWith(builder.CreateInsertValue(parts, whole, 1));
  call.eraseFromParent();
}

}  // namespace

void restore_conversions(Module& module) {
  for (Function& function : module) {
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
      if (isa<FPToSIInst, FPToUIInst>(instruction)) {
        restore(instruction);
      } else if (match(&instruction, m_Intrinsic<Intrinsic::modf>())) {
        expand_modf(cast<IntrinsicInst>(instruction));
      }
    }
  }
}

}  // namespace weft::ptx
