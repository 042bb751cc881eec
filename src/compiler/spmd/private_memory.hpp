#pragma once

#include "compiler/spmd/kernel.hpp"

namespace weft::spmd {

/// Moves private variables that stayed in memory to the frame.
///
/// In:  a simplified kernel.
/// Out: the same without allocas. An array of one element size whose address does not escape is
///      transposed, so that one index in all lanes is one vector. A copy of constants is dropped,
///      as is a variable that nothing reads.
/// Why: each lane needs its own copy, which must outlive barriers and may be larger than a stack.
void place_private_memory(Kernel& kernel);

}  // namespace weft::spmd
