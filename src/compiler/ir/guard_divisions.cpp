#include "compiler/ir/guard_divisions.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace weft::ir {

using namespace llvm;

namespace {

void guard(Instruction& division) {
  IRBuilder<> builder(&division);
  Type* type = division.getType();
  Value* divisor = division.getOperand(1);
  Value* one = ConstantInt::get(type, 1);
  if (division.getOpcode() == Instruction::UDiv || division.getOpcode() == Instruction::URem) {
    division.setOperand(1, builder.CreateBinaryIntrinsic(Intrinsic::umax, divisor, one));
    return;
  }
  // Dividing by -1 is negating, which leaves the guard independent of the dividend. So it stays
  // uniform where the divisor is.
  Value* is_minus_one = builder.CreateICmpEQ(divisor, Constant::getAllOnesValue(type));
  Value* may_trap = builder.CreateOr(builder.CreateIsNull(divisor), is_minus_one);
  division.setOperand(1, builder.CreateSelect(may_trap, one, divisor));
  if (division.getOpcode() == Instruction::SRem) return;

  const SmallVector<Use*> uses(make_pointer_range(division.uses()));
  builder.SetInsertPoint(division.getNextNode());
  Value* quotient = builder.CreateSelect(is_minus_one, builder.CreateNeg(&division), &division);
  for (Use* use : uses) use->set(quotient);
}

}  // namespace

void guard_divisions(Module& module) {
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      if (instruction.isIntDivRem()) guard(instruction);
    }
  }
}

}  // namespace weft::ir
