#include "compiler/cpu/computed_gotos.hpp"

#include <llvm/IR/IRBuilder.h>

namespace weft::cpu {

using namespace llvm;

namespace {

using Numbers = DenseMap<const BasicBlock*, ConstantInt*>;

Numbers number_labels(Function& function) {
  Numbers numbers;
  for (BasicBlock& block : function) {
    BlockAddress* address = BlockAddress::lookup(&block);
    if (address == nullptr) continue;
    auto* number = ConstantInt::get(Type::getInt64Ty(block.getContext()), numbers.size() + 1);
    numbers[&block] = number;
    address->replaceAllUsesWith(ConstantExpr::getIntToPtr(number, address->getType()));
    address->destroyConstant();
  }
  return numbers;
}

/// It keeps the jump's edges, so no phi changes. The first label needs no case.
void make_switch(IndirectBrInst& jump, const Numbers& numbers) {
  IRBuilder<> builder(&jump);
  SwitchInst* choice = builder.CreateSwitch(
      builder.CreatePtrToInt(jump.getAddress(), builder.getInt64Ty()), jump.getDestination(0));
  for (BasicBlock* label : drop_begin(jump.successors())) {
    if (ConstantInt* number = numbers.lookup(label)) {
      choice->addCase(number, label);
    } else {
      label->removePredecessor(jump.getParent());
    }
  }
  jump.eraseFromParent();
}

}  // namespace

void expand_computed_gotos(Module& module) {
  for (Function& function : module) {
    const Numbers numbers = number_labels(function);
    if (numbers.empty()) continue;
    for (BasicBlock& block : function) {
      if (auto* jump = dyn_cast<IndirectBrInst>(block.getTerminator())) make_switch(*jump, numbers);
    }
  }
}

}  // namespace weft::cpu
