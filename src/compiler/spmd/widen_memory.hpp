#pragma once

#include "compiler/spmd/lanes.hpp"
#include "compiler/spmd/machine.hpp"

namespace weft::spmd {

/// All that is needed to emit the vector form of an instruction.
struct Widening {
  const Machine& machine;
  const Shapes& shapes;
  WideBuilder& builder;
  WideValues& values;
};

/// Emits a load or a store that is not serial, for the lanes in `mask`, of which there is at least
/// one. Returns a load's wide result.
llvm::Value* widen_access(const Widening& widening, llvm::Instruction& access, llvm::Value* mask);

}  // namespace weft::spmd
