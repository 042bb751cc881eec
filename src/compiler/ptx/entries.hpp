#pragma once

#include <llvm/IR/Module.h>

#include "image/image.hpp"

namespace weft::ptx {

/// Makes kernels into entries, with the parameters that image/gpu_abi.hpp describes.
///
/// In:  kernels with the front end's parameters, which `kernels` describe and `symbols` name.
/// Out: pointers to buffers are global, and local ones are offsets. All memory that a launch sizes
///      is one variable. Limits on groups and registers are in the back end's terms.
void build_entries(llvm::Module& module, llvm::ArrayRef<image::Kernel> kernels,
                   llvm::ArrayRef<image::GpuKernel> symbols);

}  // namespace weft::ptx
