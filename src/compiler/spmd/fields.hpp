#pragma once

#include "compiler/spmd/kernel.hpp"
#include "compiler/spmd/optimiser.hpp"

namespace weft::spmd {

/// Reads and writes neighbouring fields of a record together.
///
/// In:  regions with their widenable copies.
/// Out: in those, scattered accesses that lie side by side have become one of a short vector.
/// Why: short vectors are moved whole and transposed, which is quicker than a gather per field.
void join_fields(Kernel& kernel, Optimiser& optimiser);

}  // namespace weft::spmd
