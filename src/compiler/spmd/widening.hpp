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

}  // namespace weft::spmd
