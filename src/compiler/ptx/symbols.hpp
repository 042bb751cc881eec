#pragma once

#include <llvm/IR/Module.h>

#include <vector>

#include "image/image.hpp"

namespace weft::ptx {

/// Gives everything a name that PTX allows, and that nothing else needs.
///
/// In:  a whole program.
/// Out: the host's variables have the symbols of image/gpu_abi.hpp, and a managed one has become a
///      pointer. Kernels keep their names where they can, for profilers.
/// Returns the symbols of `image`'s kernels.
std::vector<image::GpuKernel> choose_symbols(llvm::Module& module, const image::Image& image);

}  // namespace weft::ptx
