#pragma once

#include <llvm/IR/Module.h>

namespace weft::cpu {

/// With ir::flush_denormals_flag, makes `entry` run with denormals flushed to zero.
///
/// Why: on many CPUs each operation on a denormal takes a hundred cycles or more.
void flush_denormals_if_allowed(llvm::Function& entry);

}  // namespace weft::cpu
