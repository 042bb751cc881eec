#pragma once

#include <llvm/IR/Module.h>

#include "image/cpu_target.hpp"

namespace weft::cpu {

/// Gives math calls their implementations.
///
/// In:  calls of `__weft_math_*` on scalars, or on vectors of any length.
/// Out: inline arithmetic for the hottest functions, and calls of SLEEF for the others.
/// Why: until the width is known a call has to stay opaque. On one target every width gives the
///      same bits, so a result never depends on how its kernel was vectorised.
void bind_math(llvm::Module& module, image::CpuTarget target);

}  // namespace weft::cpu
