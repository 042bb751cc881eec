#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Function.h>

namespace weft::ptx {

/// The name in the source of one of Weft's built-in functions, and nothing for the program's own.
/// Only the program's have line tables.
llvm::StringRef builtin_name(const llvm::Function& function);

/// The functions and variables that running `function` may come to use.
llvm::SetVector<const llvm::Value*> reached_from(const llvm::Function& function);

}  // namespace weft::ptx
