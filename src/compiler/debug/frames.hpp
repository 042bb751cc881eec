#pragma once

#include <llvm/IR/Module.h>

#include "compiler/spmd/optimiser.hpp"

/// Which functions a debugger sees, and which of them have frames of their own.
namespace weft::debug {

/// Leaves the program's own functions as the only ones that are described.
///
/// In:  kernel IR with full debug information, or with only line tables.
/// Out: units that can describe variables. Functions of Weft's headers and of the standard library
///      have no lines, nor has the stub that Clang puts around an OpenCL kernel.
/// Why: a step then goes from one of the user's lines to the next.
void hide_libraries(llvm::Module& module);

/// As spmd::inline_calls, but the program's own functions are not optimised, and are inlined only
/// if they have a part in how work-items wait for each other or share local memory.
void inline_calls(llvm::Module& module, spmd::Optimiser& optimiser);

/// Gives a function whose body has been moved the description that its lines lead to.
void restore_description(llvm::Function& function);

}  // namespace weft::debug
