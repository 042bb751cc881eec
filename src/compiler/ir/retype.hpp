#pragma once

#include <llvm/IR/Module.h>

namespace weft::ir {

/// Moves the name, body and attributes of `old` to a new function with those parameters. Uses of
/// the old parameters are the caller's to replace, and `old` is the caller's to erase.
llvm::Function& move_to_signature(llvm::Function& old, llvm::FunctionType* type);

using PointerSpace = llvm::function_ref<unsigned(unsigned old)>;
using VariableSpace = llvm::function_ref<unsigned(const llvm::GlobalVariable&)>;

/// Puts every pointer and every variable in the space that it is given. A type may be asked about
/// twice, so `pointer_space` must leave its own answers as they are.
void change_address_spaces(llvm::Module& module, PointerSpace pointer_space,
                           VariableSpace variable_space);

}  // namespace weft::ir
