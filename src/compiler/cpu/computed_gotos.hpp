#pragma once

#include <llvm/IR/Module.h>

namespace weft::cpu {

/// Turns each computed goto into a switch.
///
/// In:  addresses of labels, anywhere in the module, and jumps through them.
/// Out: a number in place of each address.
/// Why: blocks are moved and copied from here on, and an address would not follow.
void expand_computed_gotos(llvm::Module& module);

}  // namespace weft::cpu
