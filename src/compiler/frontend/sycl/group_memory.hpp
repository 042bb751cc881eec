#pragma once

#include <llvm/IR/Module.h>

namespace weft::frontend::sycl {

/// Makes each call of `group_local_memory` stand for a local variable.
///
/// In:  functions that name a `__weft_local_of_call`.
/// Out: a copy of the function and of the variable for each call.
/// Why: C++17 can give a template a variable for each type, but not for each place that uses it.
void separate_group_memory(llvm::Module& module);

}  // namespace weft::frontend::sycl
