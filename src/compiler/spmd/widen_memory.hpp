#pragma once

#include "compiler/spmd/widening.hpp"

namespace weft::spmd {

/// Emits a load or a store that is not serial, for the lanes in `mask`, of which there is at least
/// one. Returns a load's wide result.
llvm::Value* widen_access(const Widening& widening, llvm::Instruction& access, llvm::Value* mask);

}  // namespace weft::spmd
