#pragma once

#include <llvm/IR/Module.h>

namespace weft::ptx {

/// Gives atomic functions and fences the orders and scopes that the program asked for.
///
/// In:  built-ins that serve every request alike, which costs a CPU little.
/// Out: calls of copies that follow the name and the constant arguments of each call. CUDA's
///      `atomicAdd` and the atomics of OpenCL 1.x are relaxed, and their scope is the device.
/// Why: on a GPU, each order beyond that is a fence of hundreds of cycles.
void choose_orders(llvm::Module& module);

}  // namespace weft::ptx
