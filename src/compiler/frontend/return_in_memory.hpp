#pragma once

#include <llvm/IR/Module.h>

namespace weft::frontend {

/// Makes functions return structs and unions through a pointer.
///
/// In:  Clang's unoptimised IR, where an aggregate is returned as a value of LLVM's type for it.
/// Out: functions and calls with a first parameter for the result, which is copied byte for byte.
/// Why: a union has the type of one member, and a value of that type loses the bytes that other
///      members keep in its padding. Large values also take the optimiser very long.
void return_in_memory(llvm::Module& module);

}  // namespace weft::frontend
