#pragma once

#include <llvm/IR/Function.h>

namespace weft::cpu {

/// Turns atomics on local memory into plain loads and stores, since one thread owns a group.
/// It follows widening, which has to see that lanes take their turns.
void lower_local_atomics(llvm::Function& function);

}  // namespace weft::cpu
