#pragma once

#include <llvm/IR/Instructions.h>

/// Clang and LLVM read and write more than the source asks for, which is no fault of the program.
namespace weft::check {

/// Where a whole vector is accessed for one component, accesses only that component.
void narrow_to_components(llvm::Function& function);

/// Whether the first byte that it reads may rightly have no value: it is a piece of a struct that
/// is only being copied, or is to be written back with a new bit-field or components.
bool may_read_padding(const llvm::LoadInst& load);

}  // namespace weft::check
