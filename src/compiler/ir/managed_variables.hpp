#pragma once

#include <llvm/IR/GlobalVariable.h>

namespace weft::ir {

bool is_managed(const llvm::GlobalVariable& variable);

/// Puts a pointer of the same name in place of a managed variable. The device sets it to the host's
/// memory, and code reads it on entry.
llvm::GlobalVariable& replace_with_pointer(llvm::GlobalVariable& variable);

}  // namespace weft::ir
