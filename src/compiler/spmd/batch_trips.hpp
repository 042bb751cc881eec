#pragma once

#include "compiler/spmd/kernel.hpp"
#include "compiler/spmd/machine.hpp"
#include "compiler/spmd/optimiser.hpp"

namespace weft::spmd {

/// Gives inner loops a fast copy that leaves memory alone for as long as it can.
///
/// In:  regions with their widenable copies.
/// Out: before each loop that all lanes leave together, a copy that keeps a sum such as `y[i] +=`
///      in a register, and that takes several trips at once where each work-item walks along a row.
///      It then has one access of a short vector for those trips. The original loop takes the trips
///      that are left over, or all of them if a test finds that the arrays overlap.
/// Why: a walk is a gather in every trip, while short vectors are loaded whole and transposed.
void batch_trips(Kernel& kernel, const Machine& machine, Optimiser& optimiser);

}  // namespace weft::spmd
