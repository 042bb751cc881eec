#pragma once

#include "compiler/spmd/kernel.hpp"
#include "compiler/spmd/optimiser.hpp"

namespace weft::spmd {

/// Lays the lanes along y or z, if neighbours in that dimension touch neighbouring memory.
///
/// In:  regions. Only a kernel with one, which never asks about its group, can change.
/// Out: Kernel::axis, and a region whose parameters for that dimension and for x have changed
///      places. The entry point swaps them too, so no other pass can tell.
/// Why: many kernels take `get_global_id(0)` for the row of a matrix, which would be all gathers.
void choose_axis(Kernel& kernel, Optimiser& optimiser);

}  // namespace weft::spmd
