#include "compiler/cpu/variables.hpp"

#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/managed_variables.hpp"
#include "image/cpu_abi.hpp"

namespace weft::cpu {

using namespace llvm;

bool is_program_variable(const GlobalVariable& variable) {
  return !variable.isConstant() && !ir::is_local_variable(&variable) &&
         !variable.hasAppendingLinkage() && !variable.isDeclaration();
}

void export_variables(Module& module) {
  SmallVector<GlobalVariable*> variables;
  for (GlobalVariable& variable : module.globals()) {
    if (is_program_variable(variable)) variables.push_back(&variable);
  }
  for (GlobalVariable* original : variables) {
    GlobalVariable& variable =
        ir::is_managed(*original) ? ir::replace_with_pointer(*original) : *original;
    variable.setName(StringRef(image::variable_symbol_prefix) + variable.getName().str());
    variable.setLinkage(GlobalValue::WeakAnyLinkage);
    variable.setVisibility(GlobalValue::DefaultVisibility);
    variable.setDSOLocal(false);  // Reached through a table, since they may span gigabytes.
    variable.setComdat(module.getOrInsertComdat(variable.getName()));
  }
}

}  // namespace weft::cpu
