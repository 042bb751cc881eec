#pragma once

#include <llvm/IR/Module.h>

namespace weft::ptx {

/// Gives code the parts of its image::GpuLaunch.
///
/// In:  optimised code, in which the library's calls of `__weft_launch_word` are left.
/// Out: an entry that needs a GpuLaunch has one as its last parameter. It leaves a copy in shared
///      memory if a function that was not inlined reads it.
void bind_launch(llvm::Module& module);

}  // namespace weft::ptx
