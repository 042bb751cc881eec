#pragma once

#include <llvm/IR/Module.h>

#include <string>

namespace weft::frontend::sycl {

/// Returns an error for each thing that SYCL forbids in the code that a kernel or a SYCL_EXTERNAL
/// function reaches, at the last of the program's own lines on the way there.
/// The built-ins must be linked, and the device pass's attributes still in place.
[[nodiscard]] std::string broken_restrictions(const llvm::Module& module);

}  // namespace weft::frontend::sycl
