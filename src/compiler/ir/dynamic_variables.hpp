#pragma once

#include <llvm/IR/Module.h>

namespace weft::ir {

/// Whether it is a local variable whose size the launch gives.
bool is_dynamic_variable(const llvm::GlobalVariable& variable);

/// Puts a new one called `name` in place of all such variables, since they start at one address.
llvm::GlobalVariable& merge_dynamic_variables(llvm::Module& module, llvm::StringRef name);

}  // namespace weft::ir
