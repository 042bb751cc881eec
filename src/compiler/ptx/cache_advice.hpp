#pragma once

#include <llvm/IR/Module.h>

#include "compiler/spmd/optimiser.hpp"

namespace weft::ptx {

/// Heeds the loads that name a cache.
///
/// In:  CUDA's `__ldg`, `__ldcg` and `__ldcv`, not inlined.
/// Out: the first may use the read-only cache. The others pass by the cache of their
///      multiprocessor, which does not see what other blocks write.
void follow_cache_advice(llvm::Module& module, spmd::Optimiser& optimiser);

}  // namespace weft::ptx
