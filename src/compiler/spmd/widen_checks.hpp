#pragma once

#include "compiler/spmd/widening.hpp"

namespace weft::spmd {

/// Emits a guard or a note once for all the lanes in `mask`. Returns a guard's result.
llvm::Value* widen_check(const Widening& widening, llvm::Instruction& check, llvm::Value* mask);

}  // namespace weft::spmd
