#pragma once

#include "compiler/spmd/kernel.hpp"

namespace weft::spmd {

/// Makes all that a work-item knows of itself explicit.
///
/// In:  a kernel with everything inlined.
/// Out: a function with the parameters of parameters.hpp, whose only intrinsics suspend it.
/// Why: from here on, how a value varies follows from the parameters that it comes from.
void bind_work_item(Kernel& kernel);

/// Does the same, before any kernel, for the functions that could not be inlined.
void bind_callees(Callees& callees);

}  // namespace weft::spmd
