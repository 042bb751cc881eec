#pragma once

#include <llvm/IR/Module.h>

#include <string>

namespace weft::frontend {

/// Makes linked kernel IR into a whole program.
///
/// In:  all of a program's translation units in one module.
/// Out: the kernels, the marked variables and what they use, built-ins included. Only intrinsics
///      and local memory that a launch sizes stay undefined.
/// Returns an error message for each use of something undefined or unsupported.
[[nodiscard]] std::string complete_program(llvm::Module& module);

/// The part of those errors that shows before linking. Code that nothing can use is removed first.
[[nodiscard]] std::string unsupported_constructs(llvm::Module& module);

}  // namespace weft::frontend
