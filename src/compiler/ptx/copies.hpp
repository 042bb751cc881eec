#pragma once

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace weft::ptx {

/// Copies and fills memory in the widest words that its alignment allows.
///
/// In:  optimised code.
/// Out: no `memmove`, and no `memcpy` or `memset` of a constant size.
/// Why: the back end moves a `float4` in two halves, and anything large byte by byte. It drops a
///      large `memmove` between two address spaces without a word.
void expand_copies(llvm::Module& module);

/// The same for one of them.
void expand_copy(llvm::MemIntrinsic& copy);

}  // namespace weft::ptx
