#pragma once

#include <llvm/IR/LLVMContext.h>

#include "image/request.hpp"

namespace weft::compiler {

/// Does all that `request` asks. A failure is a verdict and a message in the log.
image::Reply build(const image::Request& request, llvm::LLVMContext& context);

}  // namespace weft::compiler
