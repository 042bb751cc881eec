#pragma once

#include <llvm/IR/Function.h>

namespace weft::frontend::sycl {

/// Gives atomics and fences the scopes that their built-ins asked for.
///
/// In:  Clang's IR with the names of its blocks. For a scope that is not a constant expression it
///      has a switch, with a copy of the operation for each scope.
/// Out: each copy has its own scope. Any other operation keeps the widest.
/// Why: for NVPTX, Clang gives every copy the scope of the whole system, which is slow on a GPU.
void restore_scopes(llvm::Function& function);

}  // namespace weft::frontend::sycl
