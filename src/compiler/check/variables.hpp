#pragma once

#include "compiler/check/sites.hpp"
#include "compiler/spmd/optimiser.hpp"

namespace weft::check {

/// Checks the bounds of private variables, struct arguments and constants.
///
/// In:  inlined functions, after `preserve_source`.
/// Out: where an access to one might stray, a test of its offset and a note. One that does stray
///      goes to the variable's start instead, or to a spare place if it is too wide for that.
/// Why: no other work-item writes these, so their size is all that matters, and the code knows it.
///      A test of an offset lets no address escape, and folds once its loop is unrolled. Small
///      arrays then still end up in registers.
void check_variables(llvm::Module& module, Sites& sites, spmd::Optimiser& optimiser);

/// Whether that pass is the one for an access at `address`.
bool is_within_own_variable(const llvm::Value* address);

}  // namespace weft::check
