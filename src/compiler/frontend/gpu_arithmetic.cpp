#include "compiler/frontend/gpu_arithmetic.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include <cmath>

namespace weft::frontend {
namespace {

llvm::Value* clamped(llvm::BinaryOperator& shift) {
  llvm::IRBuilder<> builder(&shift);
  llvm::Value* value = shift.getOperand(0);
  llvm::Value* amount = shift.getOperand(1);
  llvm::Value* last =
      llvm::ConstantInt::get(shift.getType(), shift.getType()->getScalarSizeInBits() - 1);
  if (shift.getOpcode() == llvm::Instruction::AShr) {
    return builder.CreateAShr(value,
                              builder.CreateBinaryIntrinsic(llvm::Intrinsic::umin, amount, last));
  }
  return builder.CreateSelect(builder.CreateICmpULE(amount, last),
                              builder.CreateBinOp(shift.getOpcode(), value, amount),
                              llvm::Constant::getNullValue(shift.getType()));
}

/// Not LLVM's saturating intrinsics, whose vector forms are done lane by lane on x86.
llvm::Value* saturated(llvm::CastInst& conversion) {
  llvm::IRBuilder<> builder(&conversion);
  llvm::Value* real = conversion.getOperand(0);
  const bool is_signed = isa<llvm::FPToSIInst>(conversion);
  const unsigned bits = std::max(conversion.getType()->getScalarSizeInBits(), 32U);
  llvm::Type* type = conversion.getType()->getWithNewBitWidth(bits);
  const auto constant = [&](double value) { return llvm::ConstantFP::get(real->getType(), value); };

  const double limit = std::ldexp(1, static_cast<int>(is_signed ? bits - 1 : bits));
  llvm::Value* lowest = constant(is_signed ? -limit : 0);
  llvm::Value* bounded = builder.CreateSelect(builder.CreateFCmpOGT(real, lowest), real, lowest);
  llvm::Value* result = builder.CreateSelect(
      builder.CreateFCmpOGE(real, constant(limit)),
      llvm::ConstantInt::get(
          type, is_signed ? llvm::APInt::getSignedMaxValue(bits) : llvm::APInt::getMaxValue(bits)),
      builder.CreateCast(conversion.getOpcode(), bounded, type));
  if (is_signed) {
    result = builder.CreateSelect(builder.CreateFCmpORD(real, real), result,
                                  llvm::Constant::getNullValue(type));
  }
  return builder.CreateTrunc(result, conversion.getType());
}

}  // namespace

void define_as_on_gpu(llvm::Function& function) {
  for (llvm::Instruction& instruction : make_early_inc_range(instructions(function))) {
    llvm::Value* defined = nullptr;
    if (instruction.isShift() && !isa<llvm::Constant>(instruction.getOperand(1))) {
      defined = clamped(cast<llvm::BinaryOperator>(instruction));
    } else if (isa<llvm::FPToSIInst, llvm::FPToUIInst>(instruction)) {
      defined = saturated(cast<llvm::CastInst>(instruction));
    }
    if (defined == nullptr) continue;
    instruction.replaceAllUsesWith(defined);
    instruction.eraseFromParent();
  }
}

}  // namespace weft::frontend
