#pragma once

#include <llvm/IR/Module.h>

#include "image/request.hpp"

namespace weft::cpu {

/// Compiles a whole program's kernel IR, which it uses up, for the target of `request`.
/// Adds the native code to the image of `reply`, and the listing and report if they are wanted.
void generate_native_code(llvm::Module& module, const image::Request& request, image::Reply& reply);

}  // namespace weft::cpu
