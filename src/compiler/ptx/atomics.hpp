#pragma once

#include <llvm/IR/Module.h>

namespace weft::ptx {

/// Writes out the atomic operations that the back end would get wrong.
///
/// In:  optimised code whose pointers have their address spaces.
/// Out: each update with an order, or with the system's scope, is assembly or lies between fences.
///      A fence that only restrains the compiler is empty assembly.
/// Why: LLVM 22 makes every update relaxed, with the device's scope, whatever the IR says.
void lower_atomics(llvm::Module& module);

}  // namespace weft::ptx
