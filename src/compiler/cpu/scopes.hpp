#pragma once

#include <llvm/IR/Module.h>

namespace weft::cpu {

/// Turns the scopes of atomics and fences into the two that a CPU has.
///
/// In:  operations with ir::group_scope or ir::device_scope.
/// Out: a group's fences only restrain the optimiser. All else is for the whole system.
/// Why: one thread runs a whole group, and the back end would drop a fence whose scope it does not
///      know.
void choose_scopes(llvm::Module& module);

}  // namespace weft::cpu
