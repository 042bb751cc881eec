#pragma once

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

namespace weft::ir {

/// Keeps declarations of variables from slowing the passes of code that will be optimised.
void forget_variables(llvm::Module& module);

/// Settles what debuggers and profilers will know of the generated code.
///
/// In:  lowered kernels, whose instructions still name the functions that they came from.
/// Out: no debug information or, with keep_lines_flag, a file and line for each instruction.
void finish_line_tables(llvm::Module& module, llvm::DICompileUnit::DebugEmissionKind kind);

}  // namespace weft::ir
