#pragma once

#include <llvm/IR/Module.h>

namespace weft::ir {

inline bool has_kernel_with(llvm::StringRef attribute, const llvm::Module& module) {
  return llvm::any_of(module,
                      [&](const llvm::Function& each) { return each.hasFnAttribute(attribute); });
}

}  // namespace weft::ir
