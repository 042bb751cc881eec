#pragma once

#include "compiler/spmd/kernel.hpp"

namespace weft::spmd {

/// Lets a group's work-items wait out a delay together.
///
/// In:  the function of one work-item.
/// Out: a cut on the back edge of each innermost loop that reads the clock.
/// Why: otherwise each vector would start its wait only when the one before had finished.
void overlap_delays(Kernel& kernel);

}  // namespace weft::spmd
