#pragma once

#include "compiler/spmd/kernel.hpp"
#include "image/image.hpp"

namespace weft::cpu {

/// Builds the function that the CPU device calls.
///
/// In:  regions with their bodies.
/// Out: Kernel::function, an image::CpuEntry that takes each group from region to region.
/// Why: with the loops in the same function as the bodies, what is uniform is computed once. Where
///      the kernel cannot tell, neighbouring groups run as one long row, which streams through
///      memory and fills vectors whatever the group's shape.
void build_entry_point(spmd::Kernel& kernel);

/// What the device has to know about that function.
image::NativeKernel describe_entry_point(const spmd::Kernel& kernel);

}  // namespace weft::cpu
