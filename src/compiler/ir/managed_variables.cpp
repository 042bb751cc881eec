#include "compiler/ir/managed_variables.hpp"

#include <llvm/IR/ReplaceConstant.h>

#include "base/demangle.hpp"
#include "base/error.hpp"
#include "compiler/ir/building.hpp"
#include "compiler/ir/intrinsics.hpp"

namespace weft::ir {

using namespace llvm;

bool is_managed(const GlobalVariable& variable) {
  return variable.getAttribute(variable_attribute).getValueAsString() == "managed";
}

GlobalVariable& replace_with_pointer(GlobalVariable& variable) {
  auto* pointer =
      new GlobalVariable(*variable.getParent(), variable.getType(), false, variable.getLinkage(),
                         Constant::getNullValue(variable.getType()));
  pointer->takeName(&variable);
  convertUsersOfConstantsToInstructions({&variable});
  variable.removeDeadConstantUsers();
  DenseMap<Function*, LoadInst*> addresses;
  for (Use& use : make_early_inc_range(variable.uses())) {
    auto* user = dyn_cast<Instruction>(use.getUser());
    if (!user) {
      fail(Cause::unsupported, "the address of the managed variable '{}' is not a constant",
           weft::demangle(pointer->getName()));
    }
    LoadInst*& address = addresses[user->getFunction()];
    if (!address) {
      BasicBlock& entry = user->getFunction()->getEntryBlock();
      address = IRBuilder<>(&entry, entry.begin()).CreateLoad(variable.getType(), pointer);
      mark_invariant(*address);
    }
    use.set(address);
  }
  variable.eraseFromParent();
  return *pointer;
}

}  // namespace weft::ir
