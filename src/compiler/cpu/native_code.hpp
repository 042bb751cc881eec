#pragma once

#include <llvm/IR/Module.h>

#include "image/request.hpp"

namespace weft::cpu {

/// Whether they share no state, so that each may get a shared object of its own.
bool kernels_stand_alone(const llvm::Module& module);

/// Compiles a whole program's kernel IR, which it uses up, for the target of `request`.
/// The image of `reply` holds the same IR and its kernels, which are compiled in parallel.
/// Adds the native code to it, and the listing and report if they are wanted.
void generate_native_code(llvm::Module& module, const image::Request& request, image::Reply& reply);

}  // namespace weft::cpu
