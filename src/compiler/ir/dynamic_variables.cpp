#include "compiler/ir/dynamic_variables.hpp"

#include "compiler/ir/intrinsics.hpp"

namespace weft::ir {

using namespace llvm;

bool is_dynamic_variable(const GlobalVariable& variable) {
  return is_local_variable(&variable) && variable.isDeclaration();
}

GlobalVariable& merge_dynamic_variables(Module& module, StringRef name) {
  auto* merged =
      new GlobalVariable(module, ArrayType::get(Type::getInt8Ty(module.getContext()), 0), false,
                         GlobalValue::ExternalLinkage, nullptr, name, nullptr, {}, local_space);
  merged->setAlignment(Align(16));  // Programs cast this memory to any type.
  for (GlobalVariable& variable : make_early_inc_range(module.globals())) {
    if (&variable == merged || !is_dynamic_variable(variable)) continue;
    merged->setAlignment(std::max(*merged->getAlign(), variable.getAlign().valueOrOne()));
    variable.replaceAllUsesWith(merged);
    variable.eraseFromParent();
  }
  return *merged;
}

}  // namespace weft::ir
