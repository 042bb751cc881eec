#pragma once

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace weft::ptx {

/// Copies and fills memory in the widest words that its alignment allows.
///
/// In:  optimised code.
/// Out: no `memcpy` or `memset` of a constant size.
/// Why: the back end moves a `float4` in two halves, and anything large byte by byte.
void expand_copies(llvm::Module& module);

/// The same for one `memcpy` or `memset`.
void expand_copy(llvm::MemIntrinsic& copy);

}  // namespace weft::ptx
