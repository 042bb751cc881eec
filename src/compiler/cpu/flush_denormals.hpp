#pragma once

#include <llvm/IR/Module.h>

namespace weft::cpu {

/// The module flag of a program that was built with -cl-denorms-are-zero.
inline constexpr llvm::StringLiteral flush_denormals_flag = "weft-flush-denormals";

/// With flush_denormals_flag, makes `entry` run with denormals flushed to zero.
///
/// Why: on many CPUs each operation on a denormal takes a hundred cycles or more.
void flush_denormals_if_allowed(llvm::Function& entry);

}  // namespace weft::cpu
