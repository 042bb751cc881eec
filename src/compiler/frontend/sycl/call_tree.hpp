#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/InstrTypes.h>

namespace weft::frontend::sycl {

/// Functions in the order that they are reached, each with the first call of it. The root has none.
using CallTree = llvm::MapVector<const llvm::Function*, const llvm::CallBase*>;

/// What `root` calls, and so on for each function that `looks_into` accepts.
CallTree call_tree_of(const llvm::Function& root,
                      llvm::function_ref<bool(const llvm::Function&)> looks_into = nullptr);

}  // namespace weft::frontend::sycl
