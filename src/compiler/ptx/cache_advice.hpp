#pragma once

#include <llvm/IR/Module.h>

#include "compiler/spmd/optimiser.hpp"

namespace weft::ptx {

/// Heeds the loads that name a cache.
///
/// In:  CUDA's `__ldg`, `__ldcg` and `__ldcv`, not inlined.
/// Out: the first is marked for the pass below. The others pass by the cache of their
///      multiprocessor, which does not see what other blocks write.
void follow_cache_advice(llvm::Module& module, spmd::Optimiser& optimiser);

/// Lets the marked loads of optimised code use the read-only cache, unless their function plainly
/// writes the same array. CUDA forbids that, but programs do it, and nvcc keeps their order.
void use_read_only_cache(llvm::Module& module);

}  // namespace weft::ptx
