#pragma once

#include <llvm/IR/Module.h>

#include <string>

namespace weft::frontend {

/// Makes linked kernel IR into a whole program.
///
/// In:  all of a program's translation units in one module.
/// Out: the kernels and what they use, built-ins included. Only intrinsics stay undefined.
/// Returns an error message for each use of something undefined or unsupported.
[[nodiscard]] std::string complete_program(llvm::Module& module);

}  // namespace weft::frontend
