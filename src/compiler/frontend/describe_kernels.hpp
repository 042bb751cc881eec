#pragma once

#include <llvm/IR/Module.h>

#include <vector>

#include "image/image.hpp"

namespace weft::frontend {

/// Reads each kernel's signature and attributes, and gives its arguments their natural alignment.
std::vector<image::Kernel> describe_kernels(const llvm::Module& module);

}  // namespace weft::frontend
