#pragma once

#include "compiler/spmd/kernel.hpp"

namespace weft::spmd {

/// Tells the user how the kernel will run.
///
/// In:  planned regions.
/// Out: Kernel::report: the widths, then each gather, scatter and fallback by its source line.
void write_report(Kernel& kernel);

}  // namespace weft::spmd
