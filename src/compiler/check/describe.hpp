#pragma once

#include "compiler/check/sites.hpp"
#include "compiler/spmd/kernel.hpp"

namespace weft::check {

/// Gives a kernel its image::CheckedKernel.
///
/// In:  the simplified function of a work-item, with all its checks.
/// Why: the device needs the bounds of the local variables. And it need not look for races in a
///      buffer that the kernel cannot write, which spares it most accesses of most kernels.
void describe_checks(spmd::Kernel& kernel, Sites& sites);

/// Makes the entry point hand that to the device before all else.
void start_checks(spmd::Kernel& kernel);

}  // namespace weft::check
