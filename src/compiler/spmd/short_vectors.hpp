#pragma once

#include "compiler/spmd/kernel.hpp"
#include "compiler/spmd/optimiser.hpp"

namespace weft::spmd {

/// Makes the copy of each region that is analysed and widened.
///
/// In:  regions.
/// Out: Region::widenable, whose arithmetic on short vectors is done component by component.
///      Loads and stores stay whole.
/// Why: the lanes are work-items, so each component needs a vector and a shape of its own. The
///      scalar body keeps its short vectors, which is the best that one lane can do.
void split_short_vectors(Kernel& kernel, Optimiser& optimiser);

}  // namespace weft::spmd
