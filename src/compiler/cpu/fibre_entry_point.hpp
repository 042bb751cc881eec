#pragma once

#include "compiler/spmd/kernel.hpp"

namespace weft::cpu {

/// Builds the function that the CPU device calls, for a kernel that runs on fibres.
///
/// In:  the function of one work-item, which suspends itself where it waits.
/// Out: Kernel::function, an image::CpuEntry that hands an image::CpuFibre back to the device.
void build_fibre_entry_point(spmd::Kernel& kernel);

}  // namespace weft::cpu
