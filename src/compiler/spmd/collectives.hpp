#pragma once

#include <llvm/IR/IRBuilder.h>

/// Turns the intrinsics that wait for other work-items into plain memory accesses around a wait.
///
/// In:  a function with a work-item's parameters.
/// Out: for each collective, stores of its operands to the exchange, a wait, and a load of the
///      result that the device has put there in the meantime.
/// Why: a warp then needs no vector of its own width, and may span rows of the group.
namespace weft::spmd {

/// The waits are barriers and cuts.
void lower_to_cuts(llvm::Function& item);

/// The waits suspend a fibre.
void lower_to_suspensions(llvm::Function& item);

/// Suspends the fibre for good. `arguments` start with a work-item's.
void finish_fibre(llvm::IRBuilderBase& builder, llvm::ArrayRef<llvm::Value*> arguments);

}  // namespace weft::spmd
