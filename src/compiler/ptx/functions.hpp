#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Function.h>

namespace weft::ptx {

/// The name in the source of one of Weft's built-in functions, and nothing for the program's own.
/// Only the program's have line tables.
llvm::StringRef builtin_name(const llvm::Function& function);

/// Moves the name, body and attributes of `old` to a new function with those parameters. Uses of
/// the old parameters are the caller's to replace, and `old` is the caller's to erase.
llvm::Function& move_to_signature(llvm::Function& old, llvm::FunctionType* type);

/// The functions and variables that running `function` may come to use.
llvm::SetVector<const llvm::Value*> reached_from(const llvm::Function& function);

}  // namespace weft::ptx
