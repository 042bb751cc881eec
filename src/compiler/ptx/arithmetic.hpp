#pragma once

#include <llvm/IR/Module.h>

namespace weft::ptx {

/// Takes the freedoms that a program's options give to its arithmetic.
///
/// In:  functions with the attributes of image/gpu_options.hpp, and their built-ins, not inlined.
/// Out: the program's own products may fuse, and its calls and divisions are of the quicker forms.
///      Built-ins keep the exact steps that they were written with.
void relax_arithmetic(llvm::Module& module);

/// Gives those divisions PTX's approximate instruction. It comes last, since LLVM cannot fold that.
void lower_rough_divisions(llvm::Module& module);

}  // namespace weft::ptx
