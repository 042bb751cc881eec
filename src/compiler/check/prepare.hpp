#pragma once

#include <llvm/IR/Module.h>

namespace weft::check {

/// Keeps what the checks need to know of the source from being lost as calls are inlined.
///
/// In:  kernel IR as Clang left it.
/// Out: accesses that say whether the source has them and whether they are volatile, private arrays
///      that stay whole until `release_arrays`, functions whose loads are not speculated, and
///      the notes of `note_returns`.
/// Why: LLVM deletes an access that it can prove is out of bounds, and adds loads of its own, of a
///      struct's padding for one.
void preserve_source(llvm::Module& module);
void release_arrays(llvm::Module& module);

void mark_as_in_source(llvm::Instruction& access);
bool is_in_source(const llvm::Instruction& access);
bool was_volatile(const llvm::Instruction& access);

}  // namespace weft::check
