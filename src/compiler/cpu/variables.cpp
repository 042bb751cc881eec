#include "compiler/cpu/variables.hpp"

#include <llvm/IR/ReplaceConstant.h>

#include "base/demangle.hpp"
#include "base/error.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "image/cpu_abi.hpp"

namespace weft::cpu {

using namespace llvm;

namespace {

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
      address->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(user->getContext(), {}));
    }
    use.set(address);
  }
  variable.eraseFromParent();
  return *pointer;
}

}  // namespace

void export_variables(Module& module) {
  SmallVector<GlobalVariable*> variables;
  for (GlobalVariable& variable : module.globals()) {
    const bool is_mutable = !variable.isConstant() && !ir::is_local_variable(&variable) &&
                            !variable.hasAppendingLinkage();
    if (is_mutable && !variable.isDeclaration()) variables.push_back(&variable);
  }
  for (GlobalVariable* original : variables) {
    const bool is_managed =
        original->getAttribute(ir::variable_attribute).getValueAsString() == "managed";
    GlobalVariable& variable = is_managed ? replace_with_pointer(*original) : *original;
    variable.setName(StringRef(image::variable_symbol_prefix) + variable.getName().str());
    variable.setLinkage(GlobalValue::WeakAnyLinkage);
    variable.setVisibility(GlobalValue::DefaultVisibility);
    variable.setDSOLocal(false);  // Reached through a table, since they may span gigabytes.
    variable.setComdat(module.getOrInsertComdat(variable.getName()));
  }
}

}  // namespace weft::cpu
