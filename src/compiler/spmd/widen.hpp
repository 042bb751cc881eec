#pragma once

#include "compiler/spmd/kernel.hpp"
#include "compiler/spmd/machine.hpp"

namespace weft::spmd {

/// Builds the vector bodies that each region's plan asks for.
///
/// In:  planned regions.
/// Out: Region::full and Region::masked, which run neighbouring work-items in the lanes of vectors.
/// Why: lanes share one flow of control. A branch on which they agree stays a branch. At any other,
///      each side runs in turn under a mask, and is skipped if no lane takes it. This is Moll and
///      Hack's partial linearisation (PLDI 2018).
void widen_regions(Kernel& kernel, const Machine& machine);

}  // namespace weft::spmd
