#pragma once

#include <llvm/IR/Module.h>

namespace weft::cpu {

/// The module flag of a program that was built with -g.
inline constexpr llvm::StringLiteral keep_lines_flag = "weft-keep-lines";

/// Settles what debuggers and profilers will know of the native code.
///
/// In:  lowered kernels, whose instructions still name the functions that they came from.
/// Out: no debug information or, with keep_lines_flag, a file and line for each instruction.
void finish_line_tables(llvm::Module& module);

}  // namespace weft::cpu
