#pragma once

#include <llvm/ADT/DenseSet.h>

#include "compiler/check/accesses.hpp"

namespace weft::check {

/// The addresses of those `accesses` of a function that cannot race: reads with no write that might
/// reach the same variable between the barriers around them, and counters with nothing else there.
///
/// Why: a tiled kernel fills its tile once and then reads it many times. Those reads can go as fast
///      as if nobody were looking for races.
llvm::DenseSet<const llvm::Use*> find_quiet_accesses(llvm::Function& function,
                                                     llvm::ArrayRef<Access> accesses);

}  // namespace weft::check
