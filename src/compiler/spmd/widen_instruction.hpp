#pragma once

#include "compiler/spmd/widening.hpp"

namespace weft::spmd {

/// Emits what an instruction does for the lanes in `mask`, of which there is at least one, and
/// defines its result. Phis and terminators belong to widen.cpp.
void widen_instruction(const Widening& widening, llvm::Instruction& instruction, llvm::Value* mask);

}  // namespace weft::spmd
