#pragma once

#include "compiler/spmd/kernel.hpp"
#include "compiler/spmd/optimiser.hpp"

namespace weft::spmd {

/// Decides between vectors and fibres.
///
/// In:  the simplified function of one work-item.
/// Out: Kernel::needs_fibres, if cuts cannot give the kernel its meaning.
/// Why: a cut suspends a work-item only in the kernel's own body, and always resumes the earliest
///      place first. A fibre can wait anywhere and in any order, but runs one lane.
void choose_execution(Kernel& kernel, Optimiser& optimiser);

}  // namespace weft::spmd
