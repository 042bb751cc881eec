#pragma once

#include "compiler/spmd/widening.hpp"

namespace weft::spmd {

/// Whether all lanes update one place, in a way that a single atomic can stand for.
bool can_combine(const llvm::AtomicRMWInst& update, const Shapes& shapes);

/// Emits that atomic. Each lane gets the result that it would have got in its turn.
llvm::Value* combine_atomic(const Widening& widening, llvm::AtomicRMWInst& update,
                            llvm::Value* mask);

}  // namespace weft::spmd
