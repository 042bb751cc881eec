#pragma once

#include <llvm/IR/Module.h>

#include <string>

#include "image/image.hpp"

namespace weft::frontend {

/// Returns an error for each way in which a whole CUDA program would not fit a GPU.
/// A CPU could run it, but a test that passes here should mean that it builds there.
[[nodiscard]] std::string exceeded_gpu_limits(const llvm::Module& module,
                                              const image::Image& image);

}  // namespace weft::frontend
