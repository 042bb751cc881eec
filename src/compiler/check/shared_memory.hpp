#pragma once

#include "compiler/check/sites.hpp"

namespace weft::check {

/// Puts a guard before each access to memory that others may also touch: global and local.
///
/// In:  functions whose pointers have their address spaces, and whose waits have been found.
/// Out: the same, with spmd::Guard. Each names its *root*, the pointer that its address was derived
///      from, and like accesses with one root share a slot.
/// Why: the root says which allocation was meant, so an access is caught however far it strays.
void check_shared_memory(llvm::Module& module, Sites& sites);

}  // namespace weft::check
