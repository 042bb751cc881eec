#pragma once

#include "compiler/spmd/kernel.hpp"
#include "compiler/spmd/optimiser.hpp"

namespace weft::spmd {

/// Cuts a kernel at its work-group barriers.
///
/// In:  the function of one work-item, with its private memory in the frame.
/// Out: regions free of barriers, each of which flags where the group goes on. Each work-item also
///      keeps its own resume point, unless all provably reach the same barriers.
/// Why: one thread runs a whole group, so it cannot wait at a barrier. It has to bring every
///      work-item up to the cut before it takes any of them past it. Cutting before widening lets
///      each region have its own width.
void split_at_barriers(Kernel& kernel, Optimiser& optimiser);

}  // namespace weft::spmd
