#pragma once

#include <llvm/IR/Module.h>

namespace weft::ptx {

/// Puts each variable in one of a GPU's memories, and makes local and constant pointers generic.
///
/// In:  kernels with their final parameters.
/// Out: only `__constant__` variables are in the constant bank, and OpenCL's constant memory is
///      global. Each use of a variable is a cast, from which LLVM finds the spaces again.
/// Why: the bank is too small for buffers and tables. Addresses in it and in shared memory have
///      32 bits, while the front end has laid out every pointer in 64.
void flatten_address_spaces(llvm::Module& module);

}  // namespace weft::ptx
