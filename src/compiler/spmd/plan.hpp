#pragma once

#include "compiler/spmd/kernel.hpp"
#include "compiler/spmd/machine.hpp"
#include "compiler/spmd/optimiser.hpp"

namespace weft::spmd {

/// Decides how wide each region runs.
///
/// In:  regions with their widenable copies.
/// Out: Region::plan.
/// Why: vectors lose where gathers and scatters dominate, and one register of lanes is too few to
///      hide the latency of a tight loop. `forced_lanes`, unless 0, overrules the costs.
void plan_regions(Kernel& kernel, const Machine& machine, unsigned forced_lanes,
                  Optimiser& optimiser);

}  // namespace weft::spmd
