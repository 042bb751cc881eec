#pragma once

#include <llvm/IR/Module.h>

#include "image/request.hpp"

namespace weft::ptx {

/// Compiles a whole program's kernel IR, which it uses up, for the GPU of `request`.
/// Adds the PTX to the image of `reply`, and the listing if one is wanted.
void generate_gpu_code(llvm::Module& module, const image::Request& request, image::Reply& reply);

}  // namespace weft::ptx
